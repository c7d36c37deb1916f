package dev.jetbridge.session;

import java.util.Set;

/** What follows a failed call. {@link #of} is the whole rule, and nothing overrides it. */
enum RetryDecision {
    FAIL,
    /** Fail, and say that the statement may have run. */
    FAIL_WITH_UNKNOWN_OUTCOME,
    /** After a pause, if {@link Backoff} allows one, and on the next host if the session has moved. */
    RETRY_LATER,
    /** At once, when the session has been restored. */
    RESTORE_SESSION,
    /** At once, under a new login. */
    LOG_IN_AGAIN,
    /** At once, with a new handle. */
    PREPARE_AGAIN;

    /** What is true of the attempt that failed. */
    enum Fact {
        /** The user allows reads to run twice, and no transaction is open. */
        RETRY_READS,
        /** The call carried a handle. */
        HANDLE,
        /** That handle is from an earlier execution or bind, so the server may have forgotten it. */
        OLD_HANDLE,
        /** The call was a prepare, and the close of another handle was unanswered. */
        BESIDE_CLOSE,
        RETRIED,
        RESTORED_SESSION,
        /** A new login has been tried, or these credentials cannot give one. */
        NO_NEW_LOGIN,
        PREPARED_AGAIN,
        /** An earlier call of this execution may have run the statement. */
        MAY_HAVE_RUN,
        /** The session has to be restored or replaced, which ends its handles. */
        SESSION_CHANGED,
        /** The connection has left the host that issued the ticket. */
        HOST_CHANGED,
        /** The reader has had a part of this stream. */
        PARTLY_READ
    }

    static RetryDecision of(Operation operation, FailureKind failure, Set<Fact> facts) {
        RetryDecision retry = retry(operation, failure, facts);
        // All but a pause lead to another prepare, which may run the statement a second time.
        boolean preparesAgain = retry != RETRY_LATER || facts.contains(Fact.SESSION_CHANGED);
        return retry == FAIL
                        || (facts.contains(Fact.MAY_HAVE_RUN) && preparesAgain)
                        || (operation.usesTicket() && facts.contains(Fact.HOST_CHANGED))
                ? whenRetriesExhausted(operation, failure, facts)
                : retry;
    }

    private static RetryDecision retry(Operation operation, FailureKind failure, Set<Fact> facts) {
        if (operation == Operation.READ_RESULT) {
            return mayRunAgain(failure, facts) ? RETRY_LATER : FAIL;
        } else if (facts.contains(Fact.PARTLY_READ)) {
            return failure.isTransient() && operation == Operation.FETCH_REUSABLE ? RETRY_LATER : FAIL;
        }
        boolean harmless = operation == Operation.IDEMPOTENT
                || operation == Operation.BIND
                || operation == Operation.FETCH_REUSABLE
                || (operation == Operation.READ && facts.contains(Fact.RETRY_READS));
        boolean mayLogIn = !facts.contains(Fact.NO_NEW_LOGIN);
        // A server that limits its handles has room again once the close has arrived.
        boolean crowded = failure == FailureKind.EXHAUSTED && facts.contains(Fact.BESIDE_CLOSE);
        boolean mayPrepare = (crowded || facts.contains(Fact.HANDLE)) && !facts.contains(Fact.PREPARED_AGAIN);
        boolean oldHandle = facts.contains(Fact.OLD_HANDLE);
        return switch (failure) {
            case NOT_SENT -> RETRY_LATER;
            case REFUSED -> harmless || operation == Operation.READ ? RETRY_LATER : FAIL;
            case LOST -> harmless ? RETRY_LATER : FAIL;
            case SESSION_CHANGED -> facts.contains(Fact.RESTORED_SESSION) ? RETRY_LATER : RESTORE_SESSION;
            case LOGIN_EXPIRED, SESSION_LOST -> mayLogIn ? LOG_IN_AGAIN : FAIL;
            case GATEWAY_REFUSED_LOGIN -> mayLogIn && !operation.mayWrite() ? LOG_IN_AGAIN : FAIL;
            case HANDLE_EXPIRED -> mayPrepare && oldHandle ? PREPARE_AGAIN : FAIL;
            case NOT_FOUND -> mayPrepare && harmless ? PREPARE_AGAIN : FAIL;
            // A handle that the server has forgotten has no status of its own.
            case INCONCLUSIVE, BARE_UNIMPLEMENTED, EXHAUSTED, UNIMPLEMENTED, REJECTED, FAILED ->
                mayPrepare && harmless && (oldHandle || crowded) ? PREPARE_AGAIN : FAIL;
            case LOCAL, UNSENDABLE -> FAIL;
        };
    }

    private static boolean mayRunAgain(FailureKind failure, Set<Fact> facts) {
        if (!facts.contains(Fact.RETRY_READS)) {
            return failure == FailureKind.REFUSED && !facts.contains(Fact.PARTLY_READ);
        }
        // A ticket is not found if it went with the replica that issued it.
        return failure.isTransient()
                || failure == FailureKind.SESSION_CHANGED
                || (failure == FailureKind.NOT_FOUND && !facts.contains(Fact.RETRIED));
    }

    static RetryDecision whenRetriesExhausted(Operation operation, FailureKind failure, Set<Fact> facts) {
        boolean mayHaveRun;
        if (operation == Operation.FETCH_WRITE || facts.contains(Fact.MAY_HAVE_RUN)) {
            // Only the statement's own error tells how it ended. The refusal of a ticket or a login does not.
            mayHaveRun = (operation == Operation.FETCH_WRITE && facts.contains(Fact.RETRIED))
                    || failure == FailureKind.NOT_FOUND
                    || !(failure.isAboutTheRequest() || failure == FailureKind.EXHAUSTED);
        } else {
            mayHaveRun = operation.mayWrite() && !failure.isServerStatus() && !failure.neverLeft();
        }
        return mayHaveRun ? FAIL_WITH_UNKNOWN_OUTCOME : FAIL;
    }
}
