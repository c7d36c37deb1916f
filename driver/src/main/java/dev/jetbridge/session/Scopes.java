package dev.jetbridge.session;

import dev.jetbridge.error.SqlState;
import dev.jetbridge.transport.CallScope;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;

/** Makes a connection's {@link CallScope}s, each under its network timeout. */
public final class Scopes {

    private record NetworkTimeout(Duration limit, Runnable onExpiry) {}

    private final Set<CallScope> ofConnection =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private volatile NetworkTimeout network = new NetworkTimeout(Duration.ZERO, () -> {});

    /** JDBC asks that the connection ends when this limit passes, which is the task of {@code onExpiry}. */
    public void setNetworkTimeout(Duration limit, Runnable onExpiry) {
        network = new NetworkTimeout(limit, onExpiry);
    }

    public Duration networkTimeout() {
        return network.limit;
    }

    /** The statement stops it when it is closed. */
    public CallScope forStatement(Duration timeout) {
        NetworkTimeout current = network;
        CallScope scope = new CallScope(timeout, current.limit);
        if (!current.limit.isZero()) {
            scope.onStop(() -> {
                if (scope.isStoppedBy(SqlState.CONNECTION_LOST)) {
                    current.onExpiry.run();
                }
            });
        }
        return scope;
    }

    /** For work that belongs to no statement. */
    public CallScope forConnection(Duration timeout) {
        CallScope scope = forStatement(timeout);
        ofConnection.add(scope);
        return scope;
    }

    public CallScope forCleanUp() {
        return new CallScope(CallScope.CLEAN_UP_LIMIT, network.limit);
    }

    /** Ends the connection's own waits. Closing the client would miss one that waits for a token. */
    public void halt() {
        for (CallScope scope : ofConnection.toArray(new CallScope[0])) {
            scope.stop(SqlState.CONNECTION_CLOSED, "The connection was closed");
        }
    }
}
