package dev.jetbridge.session;

import com.google.protobuf.ByteString;
import dev.jetbridge.config.Options;
import dev.jetbridge.dialect.Quirk;
import dev.jetbridge.error.SqlState;
import dev.jetbridge.sql.Effects;
import dev.jetbridge.transport.CallScope;
import dev.jetbridge.transport.FlightClient;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.arrow.flight.impl.Flight.SessionOptionValue;
import org.jspecify.annotations.Nullable;

/**
 * One login on one host, and all that belongs to it: the token and cookies, which its client holds, the session options,
 * the transaction and the cached handles. None of these reaches another session. When it ends, a successor is given the
 * same options, and there is none if it held anything more.
 */
public final class Session {
    /**
     * What a statement's meaning depends on. A handle prepared in one context is not used in another.
     *
     * @param version moves on with the transaction, the options, and SQL that sets or defines something
     * @param headers those that the application adds to each call, which may name a database
     */
    public record Context(Session session, long version, Map<String, String> headers) {}

    private enum Ending {
        LOGIN_EXPIRED,
        LOST,
        HOST_FAILED
    }

    /** They differ for each request, and change no statement's meaning. */
    private static final Set<String> TRACE_HEADERS = Set.of("traceparent", "tracestate");

    private final FlightSqlConnection connection;
    private final FlightClient client;
    private final HandleCache handles;
    private final ClosingHandles closing = new ClosingHandles();
    private final OpenResults results;
    private final LossDetector losses;
    private final ScopedLock restoring = new ScopedLock();
    private final AtomicLong version = new AtomicLong();

    /** Transactions whose rollback got no answer. They may still hold locks. */
    private final Queue<Transaction> abandoned = new ConcurrentLinkedQueue<>();

    /** Replaced and never changed. They are in the order in which they must be set. */
    private volatile Map<String, SessionOptionValue> options = Map.of();

    /** The SQL by which the driver has set the time zone. It is restored with the options. */
    private volatile @Nullable String zoneStatement;

    private volatile @Nullable Transaction transaction;

    // What SQL has left in the session, which the driver cannot restore.
    private volatile boolean hasSqlSettings;
    private volatile boolean inSqlTransaction;
    private volatile boolean ranUnknownSql;

    /** Whether the driver has named the session to a server that keeps it through a new login or socket. */
    private volatile boolean named;

    private volatile boolean needsLogin;
    private volatile boolean needsOptions;
    private volatile boolean onNewHost;
    private volatile @Nullable Ending ending;
    private volatile String endedBy = "";
    private volatile @Nullable CallScope checkedIn;

    Session(FlightSqlConnection connection, FlightClient client) {
        this.connection = connection;
        this.client = client;
        this.handles = new HandleCache(connection.settings().get(Options.STATEMENT_CACHE_SIZE), client);
        this.results = new OpenResults(client, connection.server());
        this.losses = new LossDetector(client, connection.server());
    }

    public OpenResults results() {
        return results;
    }

    public FlightClient client() {
        return client;
    }

    public HandleCache handles() {
        return handles;
    }

    ClosingHandles closing() {
        return closing;
    }

    public Context context() throws SQLException {
        Map<String, String> headers = new HashMap<>(client.callHeaders());
        headers.keySet().removeAll(TRACE_HEADERS);
        return new Context(this, version.get(), headers);
    }

    long version() {
        return version.get();
    }

    private void contextChanged() {
        version.incrementAndGet();
        handles.clear(CallScope.noWaiting());
    }

    // What it holds

    public @Nullable ByteString transactionId() {
        Transaction open = transaction;
        return open == null ? null : open.id();
    }

    @Nullable
    Transaction transaction() {
        return transaction;
    }

    void setTransaction(@Nullable Transaction open) {
        transaction = open;
        connection.noteChange();
        contextChanged();
    }

    Queue<Transaction> abandonedTransactions() {
        return abandoned;
    }

    boolean isInTransaction() {
        return transaction != null || inSqlTransaction;
    }

    Map<String, SessionOptionValue> options() {
        return options;
    }

    void setOptions(Map<String, SessionOptionValue> accepted) {
        options = accepted;
        connection.noteChange();
        contextChanged();
        pinLink();
    }

    void setZoneStatement(String sql) {
        zoneStatement = sql;
        pinLink();
    }

    private boolean hasOptions() {
        return !options.isEmpty() || zoneStatement != null;
    }

    boolean hasSqlSettings() {
        return hasSqlSettings;
    }

    void setHasSqlSettings(boolean has) {
        hasSqlSettings = has;
        pinLink();
    }

    boolean isNamed() {
        return named;
    }

    void markNamed() {
        named = true;
        pinLink();
    }

    boolean holdsAnything() {
        return hasOptions() || holdsMoreThanOptions();
    }

    /** A call of a procedure can leave anything in a session, if the server keeps one. */
    private boolean holdsMoreThanOptions() {
        return transaction != null || holdsSqlState() || (ranUnknownSql && client.hasServerSession());
    }

    private boolean holdsSqlState() {
        return hasSqlSettings || inSqlTransaction;
    }

    /** Whether another host could be given all that this one holds. */
    boolean canMove() {
        return !holdsMoreThanOptions() && !named;
    }

    /** Balanced calls leave on many sockets, and their options hold only where a token or cookie carries them. */
    private void pinLink() {
        boolean carried = connection.settings().get(Options.LOAD_BALANCE) && client.hasServerSession();
        client.pinLink(!named && (holdsSqlState() || (hasOptions() && !carried)));
    }

    // Losing and restoring it

    /** Whether a call may be sent as it is. */
    boolean isReady() {
        if (client.takeUnresponsive()) {
            noteOutage("The server stopped answering", true);
        }
        if (client.cookies().dropExpired()) {
            if (holdsAnything()) {
                end(Ending.LOST, "The session's cookie expired");
            }
            contextChanged();
        }
        return ending == null && (!(needsLogin || needsOptions || onNewHost) || restoring.isHeldByCurrentThread());
    }

    boolean hasEnded() {
        return ending != null;
    }

    boolean hasHostFailed() {
        return ending == Ending.HOST_FAILED;
    }

    public boolean isOnHostOf(Session other) {
        return equals(other) || client.host().equals(other.client.host());
    }

    /** The first reason stands. The handles need no closing, or could be closed only from another session. */
    private synchronized void end(Ending how, String reason) {
        if (ending == null) {
            endedBy = reason;
            ending = how;
            contextChanged();
        }
    }

    /** The server may have restarted, and there is no telling whether it still has the session. */
    private void noteOutage(String reason, boolean blamesHost) {
        if (holdsSqlState() && !named) {
            end(Ending.LOST, reason);
        } else if (blamesHost && canMove() && client.hasNextHost()) {
            end(Ending.HOST_FAILED, reason);
        } else if (hasOptions()) {
            needsOptions = true;
        }
    }

    /** A call to set this option got no answer, so the server may have either value. */
    void noteUnknownOption(String name, SQLException failure) {
        if (options.containsKey(name)) {
            needsOptions = true;
        } else {
            // Only a new session is sure to have the default, and only a token or cookie is sure to make one.
            hasSqlSettings |= !client.hasServerSession() && !hasHostFailed();
            end(Ending.LOST, "A session option may or may not have been set: " + failure.getMessage());
        }
    }

    /** A begin got no answer. Where a transaction belongs to the session, later writes would join it and be lost. */
    void noteUnknownBegin(SQLException failure) {
        if (client.hasServerSession()) {
            end(Ending.LOST, "A transaction may or may not have begun: " + failure.getMessage());
        }
    }

    /**
     * A cookie has changed along with a setting. That is usual on a server that keeps the session in its cookie, and on
     * any other means a new session. Setting the options again is right for both, unless it would undo a USE.
     */
    void noteNewCookie() {
        needsOptions |= hasOptions() && !connection.namespace().wasChangedBySql();
    }

    /** The session that follows this one, once it has ended. */
    Session successor() throws SQLException {
        boolean survives = named && transaction == null && ending == Ending.LOGIN_EXPIRED;
        if (holdsMoreThanOptions() && !survives) {
            throw SqlState.CONNECTION_LOST.error(endedBy + ". The session may be lost, so nothing more was sent. "
                    + (transaction == null || holdsSqlState()
                            ? "It may have held what SQL had set, by USE, SET, a temporary table or a procedure. Open a new connection."
                                    + " What setCatalog and setSchema choose is restored"
                            : "Its transaction is gone. After a rollback, run the transaction again"));
        }
        Session next = new Session(connection, client.successor(hasHostFailed()));
        next.options = options;
        next.zoneStatement = zoneStatement;
        next.needsLogin = true;
        next.needsOptions = true;
        next.onNewHost = onNewHost || hasHostFailed();
        if (survives) {
            next.named = true;
            next.hasSqlSettings = hasSqlSettings;
            next.inSqlTransaction = inSqlTransaction;
        }
        if (ending != Ending.LOGIN_EXPIRED && !needsLogin && client.hasServerSession()) {
            connection
                    .warnings()
                    .add(
                            SqlState.WARNING,
                            hasHostFailed()
                                    ? "The connection moved to another host, and has a new session there"
                                    : "The server had lost the session, so a new one was set up like it");
        }
        return next;
    }

    /** Until this succeeds nothing else runs, or it would run in the wrong catalog. */
    void makeReady(Attempt attempt) throws SQLException {
        CallScope scope = attempt.scope();
        // The check of a new host makes calls of its own, which come here too.
        if (needsLogin || needsOptions || (onNewHost && !restoring.isHeldByCurrentThread())) {
            restoring.lock(scope);
            try {
                restore(attempt);
            } finally {
                restoring.unlock();
            }
        }
        results.awaitLast(scope);
        // It must come first in its scope, since any other call would make a new session and hide the loss.
        if (connection.server().profile().has(Quirk.REPLACES_LOST_SESSIONS)
                && holdsAnything()
                && !scope.equals(checkedIn)) {
            connection.options().read(attempt, true);
            checkedIn = scope;
        }
    }

    private void restore(Attempt attempt) throws SQLException {
        if (needsLogin) {
            attempt.note(RetryDecision.Fact.NO_NEW_LOGIN);
            attempt.call(Operation.IDEMPOTENT, () -> {
                client.logIn(attempt.scope());
                return true;
            });
            needsLogin = false;
        }
        if (needsOptions) {
            contextChanged();
            client.pinLink(holdsSqlState() && !named);
            for (Map.Entry<String, SessionOptionValue> option : options.entrySet()) {
                connection.options().restore(option.getKey(), option.getValue(), attempt);
                pinLink();
            }
            if (zoneStatement != null) {
                SessionZone.send(zoneStatement, attempt);
                pinLink();
            }
            needsOptions = false;
            checkedIn = transaction == null && !holdsSqlState() ? attempt.scope() : checkedIn;
        }
        if (onNewHost) {
            connection.namespace().checkNewHost(attempt.scope());
            onNewHost = false;
        }
    }

    // What its calls show

    void noteReply(Effects effects, CallScope scope) throws SQLException {
        if (effects.changesSession() && !client.cookies().takeReplaced().isEmpty()) {
            noteNewCookie();
        } else if (losses.wasReplaced(holdsSqlState() || hasOptions(), options, scope)) {
            String reason = "The server had replaced the session, so the call may have run in another schema";
            end(Ending.LOST, reason);
            throw FailureKind.lost(reason);
        }
        noteEffects(effects, true);
    }

    /** Returns what the failure proves, which the server's profile or a second call may tell better than its status. */
    FailureKind noteFailure(SQLException error, Effects effects, CallScope scope) {
        FailureKind kind = losses.diagnose(error, transaction != null, scope);
        if (kind != FailureKind.LOCAL && !kind.neverLeft()) {
            connection.transactions().noteFailure();
        }
        boolean partMayHaveRun = effects.has(Effects.Kind.SCRIPT) && kind != FailureKind.LOGIN_EXPIRED;
        if (!kind.neverLeft() && (!kind.isServerStatus() || partMayHaveRun)) {
            noteEffects(effects, false);
        }
        String reason = String.valueOf(error.getMessage());
        if (kind == FailureKind.SESSION_LOST) {
            end(Ending.LOST, reason);
        } else if (kind == FailureKind.LOGIN_EXPIRED || kind == FailureKind.GATEWAY_REFUSED_LOGIN) {
            if (ending == null && client.discardCredentials()) {
                end(Ending.LOGIN_EXPIRED, reason);
            }
        } else if ((kind.isTransient() || kind == FailureKind.SESSION_CHANGED) && !FailureKind.isOfOtherHost(error)) {
            noteOutage(reason, FailureKind.showsHostIsDown(error));
        }
        return kind;
    }

    /** For a statement of which all or a part may have run. */
    private void noteEffects(Effects effects, boolean succeeded) {
        if (!effects.mayWrite()) {
            return;
        }
        connection.transactions().noteWrite();
        hasSqlSettings |= effects.has(Effects.Kind.SESSION);
        ranUnknownSql |= effects.has(Effects.Kind.UNKNOWN);
        boolean ends = effects.has(Effects.Kind.TRANSACTION_END);
        // A script that fails before its COMMIT leaves its transaction open, and so may a COMMIT that gets no answer.
        inSqlTransaction = !(ends && succeeded)
                && (inSqlTransaction
                        || effects.has(Effects.Kind.TRANSACTION_START)
                        || (ends && effects.has(Effects.Kind.SCRIPT)));
        pinLink();
        if (effects.changesSession() || effects.has(Effects.Kind.DEFINITION)) {
            contextChanged();
        } else if (effects.has(Effects.Kind.UNKNOWN)) {
            handles.clear(CallScope.noWaiting());
        }
    }

    // Its own calls

    /** The client's own ping takes any answer for a sign of life, even that the session is gone. */
    void ping(Attempt attempt) throws SQLException {
        if (client.hasServerSession()) {
            try {
                attempt.call(Operation.IDEMPOTENT, () -> client.getFlightInfo(ServerInfo.SQL_INFO, attempt.scope()));
                return;
            } catch (SQLException e) {
                if (!attempt.kindOf(e).isAboutTheRequest() && !attempt.kindOf(e).isUnimplemented()) {
                    throw e;
                }
            }
        }
        attempt.call(Operation.IDEMPOTENT, () -> {
            client.ping(attempt.scope());
            return true;
        });
    }

    /** Sends an action that frees something on the server, and tells whether it answered. A failure is no error. */
    boolean cleanUp(String type, ByteString body, CallScope scope) {
        if (scope.cannotWait()) {
            client.doActionAsync(type, body);
            return false;
        }
        try {
            client.doCleanUp(type, body, scope);
            return true;
        } catch (SQLException e) {
            return FailureKind.of(e).isServerStatus();
        }
    }

    /** A session that the driver has named serves one call at a time, so only there is the answer waited for. */
    void closeHandle(ByteString handle, ByteString request, CallScope scope) {
        String type = "ClosePreparedStatement";
        if (named) {
            cleanUp(type, request, scope);
            return;
        }
        try {
            closing.add(handle, client.startCleanUp(type, request, scope), scope);
        } catch (SQLException e) {
            // As for any clean-up, a failure is no error.
        }
    }

    void close(CallScope scope) {
        handles.close(scope);
        Transaction open = transaction;
        if (open != null) {
            open.abandon(scope);
        }
        abandoned.forEach(earlier -> earlier.abandon(scope));
        try {
            // A close that came after the end of its session might begin another.
            closing.await(scope);
        } catch (SQLException outOfTime) {
            // The rest is then sent without waiting.
        }
        if (client.hasServerSession() && !hasHostFailed()) {
            cleanUp("CloseSession", ByteString.EMPTY, scope);
        }
        client.close();
    }
}
