package dev.jetbridge.transport;

import static java.util.Objects.requireNonNull;

import dev.jetbridge.config.Options;
import dev.jetbridge.ipc.IpcMessage;
import dev.jetbridge.trace.CallSpan;
import dev.jetbridge.transport.CallFailure.Code;
import dev.jetbridge.transport.CallFailure.Reach;
import dev.jetbridge.transport.connect.ChannelPool;
import dev.jetbridge.transport.connect.PooledChannel;
import dev.jetbridge.transport.connect.Replica;
import dev.jetbridge.transport.connect.StreamWindow;
import dev.jetbridge.transport.wire.FlightMethods;
import dev.jetbridge.transport.wire.Marshalling.Request;
import io.grpc.Attributes;
import io.grpc.CallCredentials;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One gRPC call. The link's event loop drives it and queues the replies; the caller's thread waits in the scope. */
final class Call<R> {
    private static final Logger LOG = LoggerFactory.getLogger(Call.class);

    /** For a call whose replies are all taken as they come, so that its window holds nothing. */
    private static final int UNPACED_WINDOW = 8 << 20;

    private final ChannelPool channels;
    private final Login.Stamp stamp;
    private final MethodDescriptor<Request, R> method;
    private final CallScope scope;
    private final long startedAt = System.nanoTime();
    private final CallTracer tracer = new CallTracer(this::allArrived);
    private final CompletableFuture<List<R>> ending = new CompletableFuture<>();
    private final CallScope.Silence silence = new SilenceWatch();
    private final Runnable cancel = this::stop;
    private final AtomicInteger unsentParts = new AtomicInteger();
    private Metadata moreHeaders = new Metadata();
    private ReadAhead.@Nullable Share share;
    private Inbox<R> inbox = new Inbox<>(null);
    private Duration timeLimit = Duration.ZERO;
    private Duration grace = Duration.ZERO;
    private volatile @Nullable CallSpan span;
    private volatile boolean writable;
    private volatile boolean cancelled;
    private volatile @Nullable CallEnd end;
    private volatile @Nullable PooledChannel channel;

    // Only the event loop touches these.
    private @Nullable ClientCall<Request, R> call;
    private @Nullable StreamWindow window;
    private @Nullable Future<?> timer;
    private @Nullable Status timedOut;
    private boolean uploading;

    Call(ChannelPool channels, Login.Stamp stamp, MethodDescriptor<Request, R> method, CallScope scope) {
        this.channels = channels;
        this.stamp = stamp;
        this.method = method;
        this.scope = scope;
    }

    /** Before the first send. */
    Call<R> withHeaders(Metadata more) {
        moreHeaders = more;
        return this;
    }

    /** Before the first send: holds the server back once its share waits unread. */
    Call<R> readingAhead(ReadAhead.Share part) {
        share = part;
        inbox = new Inbox<>(part);
        return this;
    }

    /** Before the first send: limits the whole call, where otherwise only its wait for a connection is limited. */
    Call<R> within(Duration limit) {
        timeLimit = limit;
        return this;
    }

    /** Before the first send: once it has left, it may go on for this long after its scope has stopped. */
    Call<R> lingering(Duration time) {
        grace = time;
        return this;
    }

    /** Sends the only request. Never blocks. */
    Call<R> send(Request request) {
        send(List.of(request), true);
        return this;
    }

    /** Sends the next part, in one flush. The first part starts the call. Never blocks. */
    void send(List<Request> requests, boolean last) {
        if (span == null) {
            span = scope.trace()
                    .startCall(method.getFullMethodName(), channels.route().hosts());
        }
        unsentParts.incrementAndGet();
        if (!channels.execute(() -> write(requests, last))) {
            finish(Status.UNAVAILABLE, new Metadata());
        }
    }

    /** Waits until the server can take more. False if the call has ended instead. */
    boolean awaitWritable() throws SQLException {
        scope.await(() -> end != null || (unsentParts.get() == 0 && writable), silence);
        return end == null;
    }

    /** Null once the call has ended well. */
    @Nullable
    R next() throws SQLException {
        if (inbox.expect()) {
            channels.execute(this::widen);
        }
        requestSoon();
        scope.await(() -> cancelled || end != null || !inbox.isEmpty(), silence);
        // Read before the queue, since the last reply is queued before the end is set.
        CallEnd ended = end;
        R reply = inbox.take();
        if (cancelled) {
            scope.check();
            throw CallErrors.closedWhileReading();
        }
        if (reply != null) {
            requestSoon();
        } else if (ended != null && !ended.status().isOk()) {
            throw CallErrors.of(ended, channels, stamp.secrets());
        }
        return reply;
    }

    /** Every reply, once the call has ended well. */
    List<R> all() throws SQLException {
        scope.await(this::hasEnded, silence);
        List<R> all = new ArrayList<>();
        try {
            for (R reply = next(); reply != null; reply = next()) {
                all.add(reply);
            }
        } catch (SQLException e) {
            throw all.isEmpty() ? e : CallErrors.afterReply(e);
        }
        return all;
    }

    /** See {@link MessageStream#hurry}. */
    void hurry() {
        inbox.hurry();
        requestSoon();
    }

    boolean isAnswered() {
        CallEnd ended = end;
        return ended != null && ended.reach() == Reach.ANSWERED;
    }

    /** The unread replies of a call that has ended well, and otherwise none. */
    CompletableFuture<List<R>> ending() {
        return ending;
    }

    boolean hasEnded() {
        return end != null;
    }

    @Nullable
    Attributes transport() {
        return tracer.transport();
    }

    /** From any thread. Never blocks. */
    void cancel() {
        cancelled = true;
        inbox.clear();
        scope.signal();
        if (end == null) {
            channels.execute(() -> abort("The client stopped the call"));
        }
    }

    private void stop() {
        if (grace.isZero() || tracer.transport() == null) {
            cancel();
        } else {
            channels.execute(() -> {
                var unused = channels.schedule(this::cancel, grace);
            });
        }
    }

    private void write(List<Request> requests, boolean last) {
        try {
            ClientCall<Request, R> started = call == null && end == null ? start() : call;
            if (started != null && end == null && !cancelled && timedOut == null) {
                uploading = !last;
                requests.forEach(started::sendMessage);
                if (last) {
                    started.halfClose();
                }
                writable = started.isReady();
            }
        } catch (RuntimeException | Error e) {
            // The loop would only log it, and the caller would wait for ever.
            finish(Status.INTERNAL.withCause(e), new Metadata());
            abort("The client failed");
        }
        unsentParts.decrementAndGet();
        if (!last) {
            scope.signal();
        }
    }

    private @Nullable ClientCall<Request, R> start() {
        scope.onStop(cancel);
        if (cancelled || channels.isClosed()) {
            finish(Status.CANCELLED, new Metadata());
            return null;
        }
        PooledChannel chosen = channels.choose(method.equals(FlightMethods.DO_GET));
        channel = chosen;
        window = chosen.newWindow();
        widen();
        CallOptions options =
                CallOptions.DEFAULT.withStreamTracerFactory(tracer).withCallCredentials(new SendCheck(chosen));
        ClientCall<Request, R> started = chosen.newCall(method, options, window);
        call = started;
        // A peer that accepts the socket and stays silent is caught by no timeout of gRPC's.
        Duration limit =
                timeLimit.isZero() && !chosen.isReady() ? channels.settings().get(Options.CONNECT_TIMEOUT) : timeLimit;
        if (!limit.isZero()) {
            timer = channels.schedule(() -> timeOut(chosen, limit), limit);
        }
        Metadata headers = stamp.headers();
        headers.merge(moreHeaders);
        Map<String, String> trace = requireNonNull(span).headers();
        // An application that passes a context by itself keeps it, whole.
        if (Collections.disjoint(trace.keySet(), headers.keys())) {
            trace.forEach((name, value) -> HeaderKeys.put(headers, name, value));
        }
        started.start(new Listener(chosen), headers);
        requestNow();
        return started;
    }

    private void timeOut(PooledChannel chosen, Duration limit) {
        boolean connected = tracer.transport() != null;
        if (!connected || !timeLimit.isZero()) {
            timedOut = Status.UNAVAILABLE.withCause(
                    new SocketTimeoutException("no answer in " + limit.toMillis() + " ms"));
            abort("The client timed out");
        }
        if (!connected && !chosen.isReady()) {
            chosen.startOver();
        }
    }

    /** Leaves the rest of the timeout to another replica. A call that has not left can always be sent there. */
    private void giveUpIfFrozen(boolean repeatable) {
        PooledChannel chosen = channel;
        Replica replica = tracer.replica();
        if (chosen != null
                && end == null
                && timeLimit.isZero()
                && (repeatable || replica == null)
                && channels.leaveIfFrozen(chosen, replica)) {
            timedOut =
                    Status.UNAVAILABLE.withCause(new SocketTimeoutException("no answer, not even to a health check"));
            abort("The server is silent");
        }
    }

    private void abort(String reason) {
        if (call != null) {
            call.cancel(reason, null);
            // A call whose socket has closed cannot be cancelled, and keeps its buffers until they are asked for.
            ClientCall<Request, R> stopped = call;
            channels.execute(() -> stopped.request(Integer.MAX_VALUE));
        }
    }

    private void widen() {
        if (window != null) {
            window.widenTo(share == null ? UNPACED_WINDOW : share.window());
        }
    }

    private void allArrived() {
        inbox.noteAllArrived();
        requestSoon();
    }

    private void requestSoon() {
        if (end == null && inbox.claimRequest()) {
            channels.execute(this::requestOne);
        }
    }

    private void requestNow() {
        if (inbox.claimRequest()) {
            requestOne();
        }
    }

    private void requestOne() {
        if (call != null) {
            call.request(1);
        }
    }

    private void finish(Status status, Metadata trailers) {
        if (end != null) {
            return;
        }
        CallEnd ended = tracer.end(status, trailers, channels.route());
        Replica replica = ended.replica();
        if (LOG.isDebugEnabled()) {
            long micros = (System.nanoTime() - startedAt) / 1000;
            LOG.debug(
                    "{} on {}: {} in {} ms", method.getBareMethodName(), ended.host(), status.getCode(), micros / 1e3);
        }
        // gRPC itself keeps calls from a replica whose socket has closed.
        if (replica != null && (ended.reach() == Reach.ANSWERED || ended.isFromGateway())) {
            requireNonNull(channel).heard();
            channels.judge(replica, status.isOk() || ended.code() != Code.UNAVAILABLE);
        }
        requireNonNull(span)
                .end(status.getCode().name(), replica == null ? null : replica.host(), tracer.bytesReceived());
        scope.removeOnStop(cancel);
        inbox.noteEnd();
        end = ended;
        ending.complete(status.isOk() && !method.equals(FlightMethods.DO_GET) ? inbox.unread() : List.of());
        scope.signal();
    }

    /** Call credentials are gRPC's one hook that sees the socket of each try, and can still keep the call from leaving. */
    private final class SendCheck extends CallCredentials {
        private final PooledChannel carrier;

        SendCheck(PooledChannel carrier) {
            this.carrier = carrier;
        }

        @Override
        public void applyRequestMetadata(RequestInfo request, Executor executor, MetadataApplier applier) {
            if (!tracer.mayBeSent()) {
                applier.fail(Status.UNAVAILABLE);
            } else if (channels.isSpare(carrier) || stamp.admits(request.getTransportAttrs())) {
                applier.apply(new Metadata());
            } else {
                tracer.noteWithheld();
                applier.fail(Status.UNAVAILABLE);
            }
        }
    }

    private final class SilenceWatch implements CallScope.Silence {
        @Override
        public String host() {
            return channels.route().name(tracer.replica());
        }

        @Override
        public void halfway() {
            PooledChannel chosen = channel;
            if (chosen != null) {
                channels.execute(chosen::probe);
            }
        }

        @Override
        public void overdue(boolean repeatable) {
            channels.execute(() -> giveUpIfFrozen(repeatable));
        }

        @Override
        public void timedOut() {
            PooledChannel chosen = channel;
            if (chosen != null) {
                channels.timedOut(chosen, tracer.replica());
            }
        }
    }

    private final class Listener extends ClientCall.Listener<R> {
        private final PooledChannel carrier;

        Listener(PooledChannel carrier) {
            this.carrier = carrier;
        }

        @Override
        public void onHeaders(Metadata headers) {
            carrier.heard();
            stamp.absorb(headers);
        }

        @Override
        public void onMessage(R reply) {
            carrier.heard();
            if (cancelled) {
                return;
            }
            inbox.add(reply);
            // Every other kind of reply is read only when its call has ended.
            if (reply instanceof IpcMessage) {
                scope.signal();
            }
            requestNow();
        }

        @Override
        public void onReady() {
            if (uploading) {
                writable = true;
                scope.signal();
            }
        }

        @Override
        public void onClose(Status status, Metadata trailers) {
            if (timer != null) {
                timer.cancel(false);
            }
            channels.release(carrier);
            stamp.absorb(trailers);
            finish(timedOut == null || status.isOk() ? status : timedOut, trailers);
        }
    }
}
