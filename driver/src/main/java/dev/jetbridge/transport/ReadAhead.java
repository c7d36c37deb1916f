package dev.jetbridge.transport;

import dev.jetbridge.transport.connect.HttpGet;
import dev.jetbridge.transport.connect.StreamWindow;
import org.apache.arrow.flight.impl.Flight.FlightEndpoint;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that all of a connection's downloads together may hold unread. A download that is being read takes half of
 * what is free, and once it has proved long, all that others leave idle. One that is fetched ahead takes a small part.
 * Neither the idle bytes nor those fetched ahead come from the last quarter of the whole, which is for other results.
 */
public final class ReadAhead {
    /** A long link would crawl on less, so a download that is being read gets this part even when nothing is free. */
    private static final int READERS_LEAST_PART = 16;

    /** Enough for 1 Gbit/s at 100 ms. Windows fill direct memory, of which the JVM has little to spare. */
    private static final long LARGEST_WINDOW = 32 << 20;

    /** What a download that has ended holds beside its messages. It limits how many empty ones may wait. */
    private static final int COST_OF_A_DOWNLOAD = 8 << 10;

    private final long limit;
    private long held;

    public ReadAhead(long limit) {
        this.limit = Math.min(limit, Runtime.getRuntime().maxMemory() / 4);
    }

    public long limit() {
        return limit;
    }

    /** For a download that is read from the start. It is never refused. */
    public Share forReader() {
        Share share = new Share();
        share.read(0);
        return share;
    }

    /** For a download that is fetched ahead. Null if there is no room for it. */
    public synchronized @Nullable Share ahead(FlightEndpoint endpoint, long wanted) {
        long bytes = Math.max(wanted, leastFor(endpoint));
        if (bytes > idle()) {
            return null;
        }
        Share share = new Share();
        share.resize(bytes);
        return share;
    }

    private long idle() {
        return limit - held - limit / 4;
    }

    /** What a download holds however small its share is. For HTTP, this also keeps the number of sockets down. */
    private static int leastFor(FlightEndpoint endpoint) {
        boolean http = endpoint.getLocationList().stream()
                .anyMatch(location -> location.getUri().regionMatches(true, 0, "http", 0, 4));
        return http ? HttpGet.LEAST_READ_AHEAD : StreamWindow.INITIAL;
    }

    /** One download's part: its HTTP/2 window, and a queue of whole messages once it is being read. */
    public final class Share implements AutoCloseable {
        private volatile long bytes;
        private volatile boolean read;
        private boolean closed;

        private Share() {}

        public long bytes() {
            return bytes;
        }

        long window() {
            return Math.min(read ? bytes - bytes / 4 : bytes, LARGEST_WINDOW);
        }

        long queue() {
            return bytes - window();
        }

        /** Whether a message of this size may come while the reader is busy with the one before, even if the queue is smaller. */
        boolean admitsNext(long size) {
            return read && size <= bytes;
        }

        /** A reader that has had so many bytes comes for more. Returns whether the share grew. */
        boolean read(long soFar) {
            synchronized (ReadAhead.this) {
                read = true;
                long least = Math.max(limit / READERS_LEAST_PART, StreamWindow.INITIAL);
                long due = Math.max(Math.max(least, (limit - held + bytes) / 2), soFar > least ? bytes + idle() : 0);
                boolean grows = due > bytes;
                resize(Math.max(due, bytes));
                return grows;
            }
        }

        /** Returns the new size. */
        long takeAllThatIsFree() {
            synchronized (ReadAhead.this) {
                resize(bytes + Math.max(0, limit - held));
                return bytes;
            }
        }

        /** The download has ended, with this much unread. */
        void shrinkTo(long unread) {
            synchronized (ReadAhead.this) {
                resize(Math.min(unread + COST_OF_A_DOWNLOAD, bytes));
            }
        }

        @Override
        public void close() {
            synchronized (ReadAhead.this) {
                resize(0);
                closed = true;
            }
        }

        private void resize(long size) {
            if (!closed) {
                held += size - bytes;
                bytes = size;
            }
        }
    }
}
