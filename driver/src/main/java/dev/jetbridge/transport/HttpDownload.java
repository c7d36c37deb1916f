package dev.jetbridge.transport;

import dev.jetbridge.config.Options;
import dev.jetbridge.config.Settings;
import dev.jetbridge.error.SqlErrors;
import dev.jetbridge.error.SqlState;
import dev.jetbridge.ipc.IpcMessage;
import dev.jetbridge.ipc.StreamFormat;
import dev.jetbridge.transport.CallFailure.Code;
import dev.jetbridge.transport.CallFailure.Reach;
import dev.jetbridge.transport.connect.Causes;
import dev.jetbridge.transport.connect.HttpGet;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An endpoint's data from an {@code http} or {@code https} location, which serves it as an Arrow stream. */
final class HttpDownload implements MessageStream {
    private static final String ARROW_STREAM = "application/vnd.apache.arrow.stream";
    private static final int OK = 200;

    private final EndpointOrigin origin;
    private final Settings settings;
    private final CallScope scope;
    private final ReadAhead.Share share;
    private final HttpGet get;
    private final Body body = new Body();
    private volatile boolean closed;
    private boolean begun;
    private boolean ended;
    private @Nullable SQLException failure;

    /** Starts the request. */
    HttpDownload(EndpointOrigin origin, Settings settings, ReadAhead.Share share, CallScope scope) {
        this.origin = origin;
        this.settings = settings;
        this.scope = scope;
        this.share = share;
        get = new HttpGet(origin.route(), origin.path(), ARROW_STREAM, settings, share::bytes, scope::signal);
        Runnable cancel = get::cancel;
        scope.onStop(cancel);
        var unused = get.end().thenRun(() -> {
            scope.removeOnStop(cancel);
            giveBackIfEnded();
        });
        get.start();
    }

    @Override
    public @Nullable IpcMessage next() throws SQLException {
        if (failure == null) {
            try {
                return ended ? null : read();
            } catch (SQLException e) {
                failure = e;
                get.cancel();
            }
        }
        scope.check();
        throw closed ? CallErrors.closedWhileReading() : failure;
    }

    private @Nullable IpcMessage read() throws SQLException {
        share.read(body.received);
        giveBackIfEnded();
        scope.await(() -> closed || get.status() != 0 || get.end().isDone());
        if (get.status() != OK) {
            throw get.status() == 0 ? broken() : refused(get.status());
        }
        try {
            // Arrow's end marker is optional. Without a length, only the marker shows that the writer got to its end.
            boolean whole = begun && get.hasLength() && !body.fill();
            IpcMessage message = whole ? null : StreamFormat.read(body, settings.get(Options.MAX_MESSAGE_SIZE));
            begun = true;
            ended = message == null;
            if (ended && body.read() >= 0) {
                throw SqlState.DAMAGED_DATA.error("it goes on after its end-of-stream marker");
            }
            return message;
        } catch (IOException | SQLException e) {
            if (e instanceof SQLException damage && !(e.getCause() instanceof IOException)) {
                throw SqlErrors.reword(damage, "The data at " + origin + " cannot be used: " + e.getMessage());
            }
            throw broken();
        }
    }

    private void giveBackIfEnded() {
        if (!isRunning()) {
            share.shrinkTo(get.unreadBytes());
        }
    }

    private SQLException broken() {
        String detail = Causes.innermostMessage(get.failure());
        return SqlState.CONNECTION_LOST.error(
                (get.wasSent() ? "The download from " + origin + " broke off: " : "Cannot connect to " + origin + ": ")
                        + detail,
                new CallFailure(Code.UNAVAILABLE, get.wasSent() ? Reach.LOST : Reach.NOT_SENT, detail, get.failure()));
    }

    private SQLException refused(int status) {
        String message = HttpStatuses.ofLocation(origin.toString(), status);
        // Never UNAUTHENTICATED, since the connection's login plays no part.
        // A missing object has given nothing away, so the next location may be tried.
        Reach reach = status == HttpURLConnection.HTTP_NOT_FOUND ? Reach.NOT_SENT : Reach.LOST;
        return status / 100 == 5 || HttpStatuses.code(status).equals(Optional.of(Code.UNAVAILABLE))
                ? SqlState.CONNECTION_LOST.error(message, new CallFailure(Code.UNAVAILABLE, reach, message, null))
                : SqlState.GENERAL_ERROR.error(message, new CallFailure(Code.UNKNOWN, Reach.ANSWERED, message, null));
    }

    @Override
    public boolean hasEnded() {
        return get.end().isDone() && get.failure() == null;
    }

    boolean isRunning() {
        return !get.end().isDone();
    }

    @Override
    public void close() {
        closed = true;
        get.cancel();
        scope.signal();
    }

    private final class Body extends InputStream {
        private ByteBuffer part = ByteBuffer.allocate(0);
        private long received;

        @Override
        public int read() throws IOException {
            return fill() ? part.get() & 0xff : -1;
        }

        @Override
        public int read(byte[] target, int offset, int length) throws IOException {
            if (length > 0 && !fill()) {
                return -1;
            }
            int count = Math.min(length, part.remaining());
            part.get(target, offset, count);
            return count;
        }

        /** False at the end of a whole reply. */
        private boolean fill() throws IOException {
            if (closed) {
                throw new IOException("closed");
            }
            if (part.hasRemaining()) {
                return true;
            }
            try {
                scope.await(() -> closed || get.hasBytes() || get.end().isDone());
            } catch (SQLException stopped) {
                throw new IOException(stopped);
            }
            byte[] next = get.take();
            if (next == null && (closed || get.failure() != null)) {
                throw new IOException(get.failure());
            }
            if (next != null) {
                part = ByteBuffer.wrap(next);
                received += next.length;
            }
            return next != null;
        }
    }
}
