package dev.jetbridge.fake;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.jetbridge.JetbridgeDriver;
import dev.jetbridge.auth.CookieJar;
import dev.jetbridge.auth.Secrets;
import dev.jetbridge.config.Settings;
import dev.jetbridge.fake.Sent.Kind;
import dev.jetbridge.ipc.IpcMessage;
import dev.jetbridge.jdbc.JetConnection;
import dev.jetbridge.jdbc.JetFactory;
import dev.jetbridge.session.FlightSqlConnection;
import dev.jetbridge.transport.CallScope;
import dev.jetbridge.transport.FlightClient;
import dev.jetbridge.transport.MessageSource;
import dev.jetbridge.transport.MessageStream;
import dev.jetbridge.transport.ReadAhead;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.arrow.flight.impl.Flight.FlightDescriptor;
import org.apache.arrow.flight.impl.Flight.FlightEndpoint;
import org.apache.arrow.flight.impl.Flight.FlightInfo;
import org.apache.arrow.flight.impl.Flight.PollInfo;
import org.apache.arrow.flight.impl.Flight.Ticket;

/**
 * One connection's calls, answered in memory by a {@link FakeServer} and recorded. There is no socket and no thread.
 *
 * <pre>
 * FakeFlightClient client = new FakeFlightClient();
 * client.failNext(Kind.UPDATE, Failures.lost());
 * Connection connection = client.connect();
 * ...
 * assertThat(client.takeCalls()).containsExactly("PREPARE", "UPDATE h1", "CLOSE h1");
 * </pre>
 */
public final class FakeFlightClient implements FlightClient {
    /** Runs when a call arrives. It may fail the call, or do what another thread would do meanwhile. */
    @FunctionalInterface
    public interface Hook {
        void run(Sent call) throws SQLException;
    }

    private record Result(Sent query, Rows rows) {}

    /** It is never looked up. */
    private static final String HOST = "fake.invalid";

    private final FakeServer server = new FakeServer();
    private final CookieJar cookies = new CookieJar(new Secrets(List.of()));
    private final List<Sent> sent = new CopyOnWriteArrayList<>();
    private final Map<Kind, Queue<Hook>> hooks = new ConcurrentHashMap<>();
    private final Map<Kind, Queue<List<ByteString>>> replies = new ConcurrentHashMap<>();
    private final Map<Kind, CompletableFuture<Void>> held = new ConcurrentHashMap<>();
    private final Map<ByteString, Result> results = new ConcurrentHashMap<>();
    private final Queue<Runnable> timers = new ConcurrentLinkedQueue<>();
    private final AtomicInteger tickets = new AtomicInteger();
    private volatile boolean keepsSession;
    private volatile boolean closed;
    private volatile String schemaHeader;
    private volatile Supplier<Map<String, String>> callHeaders = Map::of;

    public FakeServer server() {
        return server;
    }

    /** Each option is written as in a URL. */
    public Connection connect(String... options) throws SQLException {
        return JetConnection.open(new JetbridgeDriver(), new JetFactory(), settings(options), () -> open(options));
    }

    public FlightSqlConnection open(String... options) throws SQLException {
        return FlightSqlConnection.open(settings(options), this, CallScope.within(Duration.ZERO));
    }

    private Settings settings(String... options) throws SQLException {
        return Settings.parse("jdbc:jetbridge://" + HOST + ":1?" + String.join("&", options), null);
    }

    // What the next calls meet. Each applies to one call, in the order given.

    public FakeFlightClient onNext(Kind kind, Hook hook) {
        queue(hooks, kind).add(hook);
        return this;
    }

    public FakeFlightClient failNext(Kind kind, SQLException failure) {
        return onNext(kind, call -> {
            throw failure;
        });
    }

    /** For an action or an upload, in place of the server's replies. */
    public FakeFlightClient replyNext(Kind kind, MessageLite... messages) {
        queue(replies, kind)
                .add(Stream.of(messages).map(MessageLite::toByteString).toList());
        return this;
    }

    /** Calls of this kind get no answer until the future is completed. Only their scope can end the wait. */
    public CompletableFuture<Void> hold(Kind kind) {
        return held.compute(kind, (key, last) -> new CompletableFuture<>());
    }

    /** As if the server had handed out a cookie. */
    public FakeFlightClient keepingSession() {
        keepsSession = true;
        return this;
    }

    /** Runs what has been scheduled so far, as if its delay had passed. */
    public void runTimers() {
        for (int due = timers.size(); due > 0; due--) {
            timers.remove().run();
        }
    }

    // What has happened

    public List<Sent> sent(Kind kind) {
        return sent.stream().filter(call -> call.kind() == kind).toList();
    }

    /** The calls so far, which are then forgotten. SqlInfo is left out, since every connection fetches it. */
    public List<String> takeCalls() {
        List<Sent> calls = new ArrayList<>(sent);
        sent.subList(0, calls.size()).clear();
        return calls.stream()
                .filter(call -> call.kind() != Kind.SQL_INFO)
                .map(Sent::toString)
                .toList();
    }

    public Optional<String> schemaHeader() {
        return Optional.ofNullable(schemaHeader);
    }

    public boolean isClosed() {
        return closed;
    }

    @Override
    public FlightInfo getFlightInfo(FlightDescriptor descriptor, CallScope scope) throws SQLException {
        return plan(server.readCommand(descriptor, false), scope);
    }

    /** It knows no more than prepare told. */
    @Override
    public ByteString getSchema(FlightDescriptor descriptor, CallScope scope) {
        return ByteString.EMPTY;
    }

    /** Every query is complete at its first poll. */
    @Override
    public PollInfo pollFlightInfo(FlightDescriptor descriptor, CallScope scope) throws SQLException {
        FlightInfo info = plan(server.readCommand(descriptor, false).as(Kind.POLL), scope);
        return PollInfo.newBuilder().setInfo(info).build();
    }

    @Override
    public CompletionStage<List<PollInfo>> pollFlightInfoAsync(FlightDescriptor descriptor, CallScope scope) {
        throw new AssertionError("This server completes every query at its first poll");
    }

    @Override
    public List<ByteString> doAction(String type, ByteString body, CallScope scope) throws SQLException {
        return answer(server.readAction(type, body), body, scope);
    }

    @Override
    public List<ByteString> doAction(String type, ByteString body, CallScope scope, Consumer<List<ByteString>> unwanted)
            throws SQLException {
        return doAction(type, body, scope);
    }

    @Override
    public CompletionStage<List<ByteString>> doActionAsync(String type, ByteString body) {
        try {
            return arrive(server.readAction(type, body)).thenApply(ended -> List.of());
        } catch (SQLException e) {
            return CompletableFuture.completedFuture(List.of());
        }
    }

    @Override
    public List<ByteString> doPut(FlightDescriptor descriptor, MessageSource data, CallScope scope)
            throws SQLException {
        return answer(server.readCommand(descriptor, true).with(Rows.read(data)), ByteString.EMPTY, scope);
    }

    /** The call arrives when its first message is asked for. */
    @Override
    public MessageStream doGet(FlightEndpoint endpoint, ReadAhead.Share share, CallScope scope) {
        Result result = results.get(endpoint.getTicket().getTicket());
        return new MessageStream() {
            private volatile MessageSource rest;

            @Override
            public IpcMessage next() throws SQLException {
                scope.check();
                if (rest == null) {
                    if (result.query.kind() != Kind.SQL_INFO) {
                        call(new Sent(Kind.FETCH, result.query.sql(), "", "", List.of()), scope);
                    }
                    rest = new ArrayDeque<>(result.rows.messages())::poll;
                }
                return rest.next();
            }

            @Override
            public boolean hasEnded() {
                return rest != null;
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void ping(CallScope scope) throws SQLException {
        call(Sent.of(Kind.PING), scope);
    }

    @Override
    public void doCleanUp(String type, ByteString body, CallScope scope) throws SQLException {
        doAction(type, body, scope);
    }

    @Override
    public CompletionStage<?> startCleanUp(String type, ByteString body, CallScope scope) {
        return doActionAsync(type, body);
    }

    @Override
    public FlightInfo takeSqlInfoReply() {
        return null;
    }

    @Override
    public boolean discardCredentials() {
        return true;
    }

    /** One object stands for every login, so that a test sees all calls in one list. */
    @Override
    public FlightClient successor(boolean onNextHost) {
        return this;
    }

    @Override
    public void logIn(CallScope scope) throws SQLException {
        server.logIn();
        call(Sent.of(Kind.LOG_IN), scope);
    }

    @Override
    public String host() {
        return HOST;
    }

    @Override
    public boolean hasNextHost() {
        return false;
    }

    @Override
    public boolean takeUnresponsive() {
        return false;
    }

    @Override
    public void pinLink(boolean on) {}

    @Override
    public CookieJar cookies() {
        return cookies;
    }

    @Override
    public Map<String, String> callHeaders() {
        return callHeaders.get();
    }

    @Override
    public void setHeader(String name, String value) {
        schemaHeader = name.equals("schema") ? value : schemaHeader;
    }

    @Override
    public void setSessionHeaders(Map<String, String> headers) {}

    @Override
    public boolean hasServerSession() {
        return keepsSession;
    }

    @Override
    public boolean revealsLogin(ByteString bytes) {
        return false;
    }

    @Override
    public void setCallHeaders(Supplier<Map<String, String>> headers) {
        callHeaders = headers;
    }

    @Override
    public void schedule(Runnable task, Duration delay) {
        timers.add(task);
    }

    @Override
    public void close() {
        closed = true;
    }

    private FlightInfo plan(Sent query, CallScope scope) throws SQLException {
        call(query, scope);
        FlightInfo.Builder info = FlightInfo.newBuilder();
        for (Rows rows : server.run(query)) {
            ByteString ticket = ByteString.copyFromUtf8("ticket" + tickets.incrementAndGet());
            results.put(ticket, new Result(query, rows));
            info.addEndpointBuilder().setTicket(Ticket.newBuilder().setTicket(ticket));
        }
        return info.build();
    }

    private List<ByteString> answer(Sent call, ByteString body, CallScope scope) throws SQLException {
        call(call, scope);
        List<ByteString> scripted = queue(replies, call.kind()).poll();
        return scripted == null ? server.answer(call, body) : scripted;
    }

    private void call(Sent call, CallScope scope) throws SQLException {
        scope.check();
        CompletableFuture<Void> answered = arrive(call);
        var unused = answered.thenRun(scope::signal);
        scope.await(answered::isDone);
    }

    private CompletableFuture<Void> arrive(Sent call) throws SQLException {
        if (closed) {
            throw Failures.notSent();
        }
        sent.add(call);
        Hook hook = queue(hooks, call.kind()).poll();
        if (hook != null) {
            hook.run(call);
        }
        return held.getOrDefault(call.kind(), CompletableFuture.completedFuture(null));
    }

    private static <T> Queue<T> queue(Map<Kind, Queue<T>> queues, Kind kind) {
        return queues.computeIfAbsent(kind, first -> new ConcurrentLinkedQueue<>());
    }
}
