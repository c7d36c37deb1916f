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
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

    /** Each takes one of the socket's streams, of which servers often allow 100. */
    private static final int MOST_UNANSWERED = 16;

    private record Closing(ByteString handle, CompletableFuture<?> answer) {}

    private final Queue<Closing> closing = new ConcurrentLinkedQueue<>();
    private volatile boolean handlesRepeat;

    /** Waits only if the server has fallen far behind. */
    void add(ByteString handle, CompletionStage<?> answer, CallScope scope) throws SQLException {
        closing.add(new Closing(handle, answer.toCompletableFuture()));
        if (unanswered().size() > MOST_UNANSWERED) {
            await(scope);
        }
    }

    /** For a prepare that is about to leave: the handles that a late close could still take from it. */
    List<ByteString> beforePrepare(CallScope scope) throws SQLException {
        if (handlesRepeat) {
            await(scope);
        }
        return unanswered();
    }

    /** The server gives the same handle again, as when it names a statement by its text. Prepares wait from now on. */
    void noteRepeatedHandle() {
        handlesRepeat = true;
    }

    /** A close that stays unanswered is waited for only once. */
    void await(CallScope scope) throws SQLException {
        if (!unanswered().isEmpty()) {
            List<Closing> awaited = List.copyOf(closing);
            try {
                scope.awaitAtMost(
                        CompletableFuture.allOf(
                                awaited.stream().map(Closing::answer).toArray(CompletableFuture<?>[]::new)),
                        LONGEST_WAIT);
            } finally {
                closing.removeAll(awaited);
            }
        }
    }

    private List<ByteString> unanswered() {
        closing.removeIf(close -> close.answer.isDone());
        return closing.isEmpty()
                ? List.of()
                : closing.stream().map(Closing::handle).toList();
    }
}
