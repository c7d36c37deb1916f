package dev.jetbridge.transport;

import dev.jetbridge.ipc.IpcMessage;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The unread replies of one call, and the choice of when to ask gRPC for another. Asking lets in a message of any size,
 * so a download asks only when its reader waits, or when a message like the last would fit, or would be the only one to
 * wait. Until then the server's bytes wait in the HTTP/2 window. The event loop adds and one reader takes.
 */
final class Inbox<R> {
    /** Makes even empty messages count against the read-ahead. */
    private static final int COST_OF_A_MESSAGE = 128;

    private final Queue<R> replies = new ArrayDeque<>();
    private final ReadAhead.@Nullable Share share;
    private long unreadBytes;
    private long takenBytes;
    private long lastCost = COST_OF_A_MESSAGE;
    private boolean asked;
    private boolean awaited;
    private boolean ended;

    /** While less than this is unread, it asks whatever the size of the last message. */
    private long allowance;

    /** With no share, it takes every reply as it comes. */
    Inbox(ReadAhead.@Nullable Share share) {
        this.share = share;
    }

    /** True if the caller must now ask gRPC for one message. */
    synchronized boolean claimRequest() {
        boolean wanted = share == null
                || awaited
                || unreadBytes < allowance
                || unreadBytes + lastCost <= share.queue()
                || (replies.isEmpty() && share.admitsNext(lastCost));
        if (asked || !wanted) {
            return false;
        }
        asked = true;
        return true;
    }

    synchronized void add(R reply) {
        lastCost = cost(reply);
        unreadBytes += lastCost;
        replies.add(reply);
        asked = false;
        awaited = false;
    }

    /** The reader is about to take a reply, or to wait for one. Returns whether that made the share grow. */
    synchronized boolean expect() {
        awaited = replies.isEmpty();
        return share != null && !ended && share.read(takenBytes);
    }

    synchronized @Nullable R take() {
        R reply = replies.poll();
        long cost = reply == null ? 0 : cost(reply);
        unreadBytes -= cost;
        takenBytes += cost;
        return reply;
    }

    /** The server has ended the call, so what waits in the window may move here. Only then does gRPC tell how it ended. */
    synchronized void noteAllArrived() {
        if (share != null) {
            allowance = unreadBytes + share.bytes();
        }
    }

    /** Takes in as much as the whole budget has room for. */
    synchronized void hurry() {
        if (share != null && !ended) {
            allowance = Math.max(allowance, share.takeAllThatIsFree());
        }
    }

    /** Every reply is here, and the rest of the share can go back. */
    synchronized void noteEnd() {
        ended = true;
        if (share != null) {
            share.shrinkTo(unreadBytes);
        }
    }

    synchronized boolean isEmpty() {
        return replies.isEmpty();
    }

    synchronized List<R> unread() {
        return List.copyOf(replies);
    }

    synchronized void clear() {
        replies.clear();
        unreadBytes = 0;
    }

    private static long cost(Object reply) {
        return COST_OF_A_MESSAGE + (reply instanceof IpcMessage message ? message.size() : 0);
    }
}
