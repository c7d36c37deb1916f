package dev.jetbridge.transport;

import dev.jetbridge.error.SqlState;
import dev.jetbridge.trace.TraceContext;
import dev.jetbridge.trace.Tracing;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one execution, which stop together: by cancel, close, timeout or interruption. It is the only place
 * where the driver waits for a server, and it holds no monitor while it does. One thread waits in it at a time.
 */
public final class CallScope {
    private record Reason(SqlState state, String message) {}

    /** The call that a wait is for. It is told, on the waiting thread, when its server stays silent. */
    interface Silence {
        String host();

        /** Half of the time that the wait may take has passed. */
        void halfway();

        /** Three quarters of that time have passed. It is told whether the call would be repeated if it were given up now. */
        void overdue(boolean repeatable);

        /** The timeout has expired. */
        void timedOut();
    }

    /** How long closing waits for a server that may be gone. */
    public static final Duration CLEAN_UP_LIMIT = Duration.ofSeconds(2);

    /** A wait that only uses up the last of a timeout says nothing about the server. */
    private static final Duration SHORTEST_SILENCE = Duration.ofMillis(50);

    private final Duration timeout;
    private final Duration networkTimeout;
    private final AtomicLong waitedNanos = new AtomicLong();
    private final AtomicReference<@Nullable Reason> reason = new AtomicReference<>();
    private final Set<Runnable> onStop = ConcurrentHashMap.newKeySet();
    private final TraceContext trace = Tracing.capture();
    private volatile @Nullable Thread waiter;
    private volatile boolean repeatable;

    /**
     * Zero means no limit.
     *
     * @param timeout the limit on all waits together; time that the caller spends on its rows does not count
     * @param networkTimeout the limit on each single wait
     */
    public CallScope(Duration timeout, Duration networkTimeout) {
        this.timeout = timeout;
        this.networkTimeout = networkTimeout;
    }

    public static CallScope within(Duration timeout) {
        return new CallScope(timeout, Duration.ZERO);
    }

    /** For a clean-up that is only sent off. */
    public static CallScope noWaiting() {
        CallScope scope = within(Duration.ZERO);
        scope.stop(SqlState.CANCELLED, "Nobody waits for this call");
        return scope;
    }

    /** Ends the calls in this scope, and makes this and every later wait throw. The first reason stands. */
    public void stop(SqlState state, String message) {
        if (reason.compareAndSet(null, new Reason(state, message))) {
            signal();
            trace.run(() -> onStop.forEach(this::runOnce));
        }
    }

    /** Where the application was in its trace when it began this work. */
    TraceContext trace() {
        return trace;
    }

    /** Says whether the call that is waited for next would be repeated after a lost link. Returns the earlier value. */
    public boolean setRepeatable(boolean value) {
        boolean before = repeatable;
        repeatable = value;
        return before;
    }

    public boolean isStopped() {
        return reason.get() != null;
    }

    /** Whether a wait on this thread would throw at once. */
    public boolean cannotWait() {
        return isStopped() || Thread.currentThread().isInterrupted();
    }

    public boolean isStoppedBy(SqlState state) {
        Reason stopped = reason.get();
        return stopped != null && stopped.state == state;
    }

    /** Throws if the scope has stopped. */
    public void check() throws SQLException {
        Reason stopped = reason.get();
        if (stopped != null) {
            throw stopped.state.error(stopped.message);
        }
    }

    /** Runs the action once when the scope stops, or now if it has. The action must not block. */
    public void onStop(Runnable action) {
        onStop.add(action);
        if (isStopped()) {
            runOnce(action);
        }
    }

    public void removeOnStop(Runnable action) {
        onStop.remove(action);
    }

    private void runOnce(Runnable action) {
        if (onStop.remove(action)) {
            action.run();
        }
    }

    /** Makes the waiting thread look at its condition again. */
    public void signal() {
        LockSupport.unpark(waiter);
    }

    /** Waits until the condition holds. Whoever makes it true must call {@link #signal} afterwards. */
    public void await(BooleanSupplier ready) throws SQLException {
        await(ready, null);
    }

    void await(BooleanSupplier ready, @Nullable Silence silence) throws SQLException {
        await(ready, networkTimeout.isZero() ? Long.MAX_VALUE : networkTimeout.toNanos(), Long.MAX_VALUE, silence);
    }

    /** Lets time pass, which counts against the timeout. The server owes nothing meanwhile. */
    public void pause(Duration time) throws SQLException {
        await(() -> false, Long.MAX_VALUE, time.toNanos(), null);
    }

    /** Waits for something that the caller can do without, and goes on when the limit has passed. */
    public void awaitAtMost(CompletionStage<?> stage, Duration limit) throws SQLException {
        AtomicBoolean done = new AtomicBoolean();
        var unused = stage.whenComplete((value, failure) -> {
            done.set(true);
            signal();
        });
        await(done::get, Long.MAX_VALUE, limit.toNanos(), null);
    }

    private void await(BooleanSupplier ready, long patience, long enough, @Nullable Silence silence)
            throws SQLException {
        long start = System.nanoTime();
        long timeLeft = timeout.isZero() ? Long.MAX_VALUE : timeout.toNanos() - waitedNanos.get();
        long limit = Math.min(timeLeft, patience);
        long halfway = silence == null ? limit : Math.max(limit / 2, SHORTEST_SILENCE.toNanos());
        long overdue = halfway + (limit - halfway) / 2;
        boolean silent = false;
        boolean late = false;

        waiter = Thread.currentThread();
        try {
            while (true) {
                if (Thread.currentThread().isInterrupted()) {
                    stop(SqlState.CANCELLED, "The thread was interrupted");
                }
                check();
                long waited = System.nanoTime() - start;
                if (ready.getAsBoolean() || waited >= enough) {
                    return;
                }
                if (silence != null && !silent && waited >= halfway) {
                    silent = true;
                    silence.halfway();
                }
                if (silence != null && silent && !late && waited >= overdue) {
                    late = true;
                    silence.overdue(repeatable);
                }
                if (waited < limit) {
                    long wakeAt = late ? limit : silent ? overdue : halfway;
                    LockSupport.parkNanos(this, Math.min(Math.min(limit, enough), wakeAt) - waited);
                    continue;
                }
                if (silence != null && silent) {
                    silence.timedOut();
                }
                String server = silence == null ? "server" : "server at " + silence.host();
                if (waited >= timeLeft) {
                    stop(SqlState.TIMEOUT, "Timed out after waiting " + timeout.toMillis() + " ms for the " + server);
                } else {
                    stop(
                            SqlState.CONNECTION_LOST,
                            "The " + server + " was silent for the network timeout of " + networkTimeout.toMillis()
                                    + " ms");
                }
            }
        } finally {
            waiter = null;
            waitedNanos.addAndGet(System.nanoTime() - start);
        }
    }
}
