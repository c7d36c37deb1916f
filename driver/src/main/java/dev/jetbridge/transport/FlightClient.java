package dev.jetbridge.transport;

import com.google.protobuf.ByteString;
import dev.jetbridge.auth.CookieJar;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.arrow.flight.impl.Flight.FlightDescriptor;
import org.apache.arrow.flight.impl.Flight.FlightEndpoint;
import org.apache.arrow.flight.impl.Flight.FlightInfo;
import org.apache.arrow.flight.impl.Flight.PollInfo;
import org.jspecify.annotations.Nullable;

/**
 * The Flight calls of one login on one host, with the token and cookies that the server gave it. Safe for many threads.
 *
 * <p>A call is sent once, and all waiting goes through its {@link CallScope}. A call that fails throws an exception
 * with its SQLState, whose cause is a {@link CallFailure}.
 */
public interface FlightClient extends AutoCloseable {
    FlightInfo getFlightInfo(FlightDescriptor descriptor, CallScope scope) throws SQLException;

    /** Returns the schema as an IPC message. */
    ByteString getSchema(FlightDescriptor descriptor, CallScope scope) throws SQLException;

    PollInfo pollFlightInfo(FlightDescriptor descriptor, CallScope scope) throws SQLException;

    /** Starts a poll and returns its reply, or none if it fails. It never blocks, and ends when the scope stops. */
    CompletionStage<List<PollInfo>> pollFlightInfoAsync(FlightDescriptor descriptor, CallScope scope);

    /** Returns the body of every result, once the call has ended well. */
    List<ByteString> doAction(String type, ByteString body, CallScope scope) throws SQLException;

    /**
     * The same, for an action that creates something. If the scope stops first, the call goes on for a few seconds, and
     * results that still come are given to the last argument, which must not block.
     */
    List<ByteString> doAction(String type, ByteString body, CallScope scope, Consumer<List<ByteString>> unwanted)
            throws SQLException;

    /** Starts an action and returns its results, or none if it fails. {@link #close} gives it a moment to leave. */
    CompletionStage<List<ByteString>> doActionAsync(String type, ByteString body);

    /** An action that frees something. Unlike other calls, it may leave on any socket. */
    void doCleanUp(String type, ByteString body, CallScope scope) throws SQLException;

    /**
     * Starts an action that frees something, and takes nothing from its reply. In a scope that can wait, it gets a fresh token
     * and the application's call headers, and is given up after two seconds.
     */
    CompletionStage<?> startCleanUp(String type, ByteString body, CallScope scope) throws SQLException;

    /**
     * Uploads as fast as the server takes it, and returns the metadata of every reply once the call has ended well. If
     * the source throws, the call is cancelled, so the server cannot take the upload for complete.
     */
    List<ByteString> doPut(FlightDescriptor descriptor, MessageSource data, CallScope scope) throws SQLException;

    /**
     * Starts a download and returns at once; a failure comes out of the stream.
     *
     * @param share how much may wait unread before the server is held back. It stays the caller's to close
     */
    MessageStream doGet(FlightEndpoint endpoint, ReadAhead.Share share, CallScope scope);

    /** One cheap round trip that runs nothing. Throws if the server is out of reach or refuses the login. */
    void ping(CallScope scope) throws SQLException;

    /** The server's reply to {@code CommandGetSqlInfo}, if connecting got one. Only the first caller gets it. */
    @Nullable
    FlightInfo takeSqlInfoReply();

    /** Gives up credentials that the server has refused. False if a new login could only send them again. */
    boolean discardCredentials();

    /**
     * A client with no token and no cookies, for this host or for the URL's next. It sends nothing until {@link #logIn}.
     * This one stays usable, and closing either closes both.
     */
    FlightClient successor(boolean onNextHost) throws SQLException;

    void logIn(CallScope scope) throws SQLException;

    /** The host as the URL names it, or all of them if calls are balanced. */
    String host();

    /** False with one host, and with {@code loadBalance}. */
    boolean hasNextHost();

    /** Whether the host has answered neither a call nor a health check, since this was last asked. */
    boolean takeUnresponsive();

    /**
     * While it is on, a call is {@linkplain CallFailure.Reach#WITHHELD withheld} unless it would leave on the same socket
     * as the last one. A new socket may lead to a server that has restarted.
     */
    void pinLink(boolean on);

    CookieJar cookies();

    /** Changes a header that names a database or schema. Null drops it, and so does a value that no header can hold. */
    void setHeader(String name, @Nullable String value);

    /**
     * Names a session that serves one call at a time. The headers replace the user's of the same names, and go only on
     * calls that the caller waits for: not on downloads or asynchronous actions, which run side by side.
     */
    void setSessionHeaders(Map<String, String> headers);

    /** Whether the server has handed out a token or a cookie, and so probably keeps a session. */
    boolean hasServerSession();

    /** Whether the bytes hold the token or a cookie that this connection logs in with. */
    boolean revealsLogin(ByteString bytes);

    /** The supplier is asked before each call, on the thread that makes it. */
    void setCallHeaders(Supplier<Map<String, String>> headers);

    /** Asks that supplier. The names are in lower case. */
    Map<String, String> callHeaders() throws SQLException;

    /** Runs a task that does not block after a delay, unless the client's thread has ended by then. */
    void schedule(Runnable task, Duration delay);

    /** Ends every call and frees the channels. Repeatable, and never throws. */
    @Override
    void close();
}
