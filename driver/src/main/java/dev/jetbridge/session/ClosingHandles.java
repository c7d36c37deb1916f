package dev.jetbridge.session;

import com.google.protobuf.ByteString;
import dev.jetbridge.transport.CallScope;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The handles whose close has been sent and not answered. Prepares and reads go on beside a close. A write comes after
 * it, because an open handle may hold a lock, and a write that is refused cannot be sent again.
 */
final class ClosingHandles {

    /** Each takes one of the socket's streams, of which servers often allow 100. */
    private static final int MOST_UNANSWERED = 16;

    private record Closing(ByteString handle, CompletableFuture<?> answer, long sentAt) {
        Duration patienceLeft() {
            return answer.isDone() ? Duration.ZERO : CallScope.CLEAN_UP_LIMIT.minusNanos(System.nanoTime() - sentAt);
        }
    }

    private final Queue<Closing> closing = new ConcurrentLinkedQueue<>();
    private volatile boolean handlesRepeat;

    /** Waits only if the server has fallen far behind. */
    void add(ByteString handle, CompletionStage<?> answer, CallScope scope) throws SQLException {
        closing.add(new Closing(handle, answer.toCompletableFuture(), System.nanoTime()));
        if (unanswered().size() > MOST_UNANSWERED) {
            await(scope);
        }
    }

    /** For a prepare that is about to leave: the handles that the server may still have when it arrives. */
    List<ByteString> beforePrepare(Attempt attempt) throws SQLException {
        if (handlesRepeat || attempt.has(RetryDecision.Fact.PREPARED_AGAIN)) {
            await(attempt.scope());
        }
        return unanswered().stream().map(Closing::handle).toList();
    }

    /** The server gives the same handle again, as when it names a statement by its text. Prepares wait from now on. */
    void noteRepeatedHandle() {
        handlesRepeat = true;
    }

    void await(CallScope scope) throws SQLException {
        for (Closing close : unanswered()) {
            scope.awaitAtMost(close.answer, close.patienceLeft());
        }
    }

    private List<Closing> unanswered() {
        closing.removeIf(close -> close.patienceLeft().compareTo(Duration.ZERO) <= 0);
        return List.copyOf(closing);
    }
}
