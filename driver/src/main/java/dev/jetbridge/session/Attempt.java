package dev.jetbridge.session;

import com.google.protobuf.ByteString;
import dev.jetbridge.error.SqlErrors;
import dev.jetbridge.error.SqlState;
import dev.jetbridge.sql.Effects;
import dev.jetbridge.transport.CallScope;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tries at one piece of work, such as the prepare, bind and execute of a statement. The work makes its calls through
 * this class, which remembers the one that failed and carries out the {@link RetryDecision}. One thread uses it.
 */
public final class Attempt {
    /** It may be run several times, each from its start. */
    @FunctionalInterface
    public interface Work<T> {
        T run(Attempt attempt) throws SQLException;
    }

    private record Failure(Operation operation, FailureKind kind, SQLException error) {}

    private final FlightSqlConnection connection;
    private final CallScope scope;
    private final @Nullable Session issuer;
    private final Set<RetryDecision.Fact> facts = EnumSet.noneOf(RetryDecision.Fact.class);
    private Session session;
    private int retriesLeft = Integer.MAX_VALUE;
    private @Nullable Failure failure;

    /** The failure that led to the last pause, and whether it was the execution's first. */
    private @Nullable Failure outage;

    private boolean beganOutage;

    /** @param issuer for the use of a ticket, the session that got it. The ticket goes to no other host */
    Attempt(FlightSqlConnection connection, CallScope scope, @Nullable Session issuer) {
        this.connection = connection;
        this.scope = scope;
        this.issuer = issuer;
        this.session = issuer == null ? connection.session() : issuer;
    }

    public CallScope scope() {
        return scope;
    }

    public Session session() {
        return session;
    }

    /** What the last failed call proved. Unlike {@link FailureKind#of}, it takes the server's profile into account. */
    public FailureKind kindOf(SQLException error) {
        return failure != null && failure.error.equals(error) ? failure.kind : FailureKind.of(error);
    }

    /** Whether a call has succeeded that may have run the statement. */
    public boolean mayHaveRun() {
        return facts.contains(RetryDecision.Fact.MAY_HAVE_RUN);
    }

    /** Whether the statement may be sent by other calls, because the server lacks the one that has just failed. */
    public boolean provesUnimplemented(SQLException error) {
        return failure != null
                && failure.error.equals(error)
                && failure.kind.isUnimplemented()
                && (failure.kind.isServerStatus() || !failure.operation.mayWrite());
    }

    // The calls

    /** Makes a call that runs no statement, or only one of the driver's own. */
    public <T> T call(Operation operation, Step<T> call) throws SQLException {
        return call(operation, Effects.READ, call);
    }

    /** Makes a call that runs a statement with these effects. */
    public <T> T call(Operation operation, Effects effects, Step<T> call) throws SQLException {
        scope.check();
        if (operation.mayWrite()) {
            session.closing().await(scope);
        }
        if (!hasLeftIssuer() && !session.isReady()) {
            failure = new Failure(
                    operation,
                    FailureKind.SESSION_CHANGED,
                    SqlState.CONNECTION_LOST.error("The session was lost, so the call was not sent"));
            throw failure.error;
        }
        T reply = await(operation, effects, call);
        connection.backoff().noteSuccess();
        if (operation == Operation.WRITE) {
            facts.add(RetryDecision.Fact.MAY_HAVE_RUN);
        }
        return reply;
    }

    /** Returns the body of every result. */
    public List<ByteString> doAction(Operation operation, String type, ByteString body) throws SQLException {
        return call(operation, () -> session.client().doAction(type, body, scope));
    }

    /** Waits for the server, in a call that has been cleared to leave or is under way. */
    <T> T await(Operation operation, Effects effects, Step<T> call) throws SQLException {
        // A call that would be repeated elsewhere need not wait out its timeout on a frozen replica.
        boolean before = scope.setRepeatable(session.canMove() && wouldRepeat(operation));
        try {
            T reply = call.run();
            session.noteReply(effects, scope);
            return reply;
        } catch (SQLException e) {
            FailureKind kind = session.noteFailure(e, effects, scope);
            if ((kind == FailureKind.LOGIN_EXPIRED || kind == FailureKind.GATEWAY_REFUSED_LOGIN)
                    && !session.hasEnded()) {
                facts.add(RetryDecision.Fact.NO_NEW_LOGIN);
            }
            failure = new Failure(operation, kind, e);
            throw e;
        } finally {
            scope.setRepeatable(before);
        }
    }

    private boolean wouldRepeat(Operation operation) {
        return (operation == Operation.READ || operation == Operation.FETCH)
                ? connection.retriesReads()
                : RetryDecision.of(operation, FailureKind.LOST, Set.of()) == RetryDecision.RETRY_LATER;
    }

    // The retries

    void note(RetryDecision.Fact fact) {
        facts.add(fact);
    }

    boolean has(RetryDecision.Fact fact) {
        return facts.contains(fact);
    }

    void forget(RetryDecision.Fact fact) {
        facts.remove(fact);
    }

    void limitRetries(int retries) {
        retriesLeft = Math.min(retriesLeft, retries);
    }

    /** Begins a try, with a session that is logged in and has all of the connection's options. */
    void begin() throws SQLException {
        scope.check();
        facts.remove(RetryDecision.Fact.HANDLE);
        facts.remove(RetryDecision.Fact.OLD_HANDLE);
        facts.remove(RetryDecision.Fact.BESIDE_CLOSE);
        Session current = connection.liveSession();
        session = issuer == null || issuer.isOnHostOf(current) ? current : issuer;
        if (session.equals(current)) {
            session.makeReady(this);
        }
    }

    private boolean hasLeftIssuer() {
        return issuer != null && (session.hasHostFailed() || !session.isOnHostOf(connection.session()));
    }

    /**
     * The work has succeeded. An outage that it did not begin goes on, for a later call may fail as before.
     *
     * @param progressed whether the user has got new rows or a finished write, which ends any outage
     */
    void succeeded(boolean progressed) {
        if (beganOutage || progressed) {
            connection.backoff().noteProgress(scope);
        }
        facts.remove(RetryDecision.Fact.RETRIED);
        outage = null;
        beganOutage = false;
    }

    /** Returns if the work is to be tried again. An error that is not that of the last call is final. */
    void retryOrThrow(SQLException error) throws SQLException {
        if (failure == null || !failure.error.equals(error)) {
            throw error;
        }
        retryOrThrow(failure.operation, error);
    }

    void retryOrThrow(Operation operation, SQLException error) throws SQLException {
        Failure failed = new Failure(operation, kindOf(error), error);
        Set<RetryDecision.Fact> now = EnumSet.copyOf(facts);
        if (operation == Operation.READ && connection.retriesReads()) {
            now.add(RetryDecision.Fact.RETRY_READS);
        }
        if (!session.isReady()) {
            now.add(RetryDecision.Fact.SESSION_CHANGED);
        }
        if (hasLeftIssuer()) {
            now.add(RetryDecision.Fact.HOST_CHANGED);
        }
        switch (RetryDecision.of(operation, failed.kind, now)) {
            case FAIL, FAIL_WITH_UNKNOWN_OUTCOME -> throw explain(operation, error);
            case RETRY_LATER -> pause(failed);
            case RESTORE_SESSION -> facts.add(RetryDecision.Fact.RESTORED_SESSION);
            case LOG_IN_AGAIN -> facts.add(RetryDecision.Fact.NO_NEW_LOGIN);
            case PREPARE_AGAIN -> facts.add(RetryDecision.Fact.PREPARED_AGAIN);
        }
    }

    private void pause(Failure failed) throws SQLException {
        beganOutage |= !connection.backoff().isInOutage(scope);
        if (retriesLeft-- <= 0 || !connection.backoff().pause(scope)) {
            throw explain(failed.operation, failed.error);
        }
        facts.add(RetryDecision.Fact.RETRIED);
        outage = failed;
    }

    /** The error as the user should see it, once nothing more will be tried. */
    SQLException explain(Operation operation, SQLException last) {
        SQLException error = last;
        FailureKind kind = kindOf(last);
        // A replica that did not issue the ticket may refuse it in any words. The outage is the real cause.
        if (outage != null && operation.usesTicket() && kind.isServerStatus()) {
            kind = outage.kind;
            error = SqlErrors.reword(
                    outage.error, outage.error.getMessage() + ". A second try gave: " + last.getMessage());
        }
        if (RetryDecision.whenRetriesExhausted(operation, kind, facts) == RetryDecision.FAIL) {
            // The error of a whole result has been explained already, as that of the fetch which failed.
            return kind.isTransient() && operation != Operation.READ_RESULT ? SqlErrors.asTransient(error) : error;
        } else if (operation == Operation.COMMIT) {
            return SqlState.COMMIT_OUTCOME_UNKNOWN.error(
                    "The commit got no answer from the database, so its outcome is unknown. Check the data before you"
                            + " run the transaction again: " + error.getMessage(),
                    error);
        }
        connection.transactions().noteUnknownOutcome();
        String message =
                error.getMessage() + ". The outcome is unknown: the statement may have run. It was not sent again";
        // The state and cause of UNIMPLEMENTED would tell the caller that nothing ran.
        return kind == FailureKind.BARE_UNIMPLEMENTED
                ? SqlState.GENERAL_ERROR.error(
                        message
                                + ". A gateway with no route answers so, and so does a server that lacks the call. On such a server,"
                                + " run an update with executeQuery, and a bulk load as a batch",
                        error)
                : SqlErrors.notToBeRetried(error, message);
    }
}
