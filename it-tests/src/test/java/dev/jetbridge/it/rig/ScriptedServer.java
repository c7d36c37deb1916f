package dev.jetbridge.it.rig;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.Message;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.arrow.flight.impl.Flight.FlightData;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementResult;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlInfo;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * A Flight SQL server in the test's own JVM, which records every call and answers as the test says.
 *
 * <pre>{@code
 * @AutoClose final ScriptedServer server = ScriptedServer.start();
 *
 * server.result(Table.of(int32("id")).row(1).row(2));
 * server.once(PLAN, call -> call.fail(Status.UNAVAILABLE, "try later"));
 * server.on(FETCH, Call::hang);
 * assertThat(server.kinds()).containsExactly(PREPARE, BIND, PLAN, FETCH);
 * }</pre>
 *
 * <p>With no script, a query gives one int32 column {@code n} with the row 1, and a bound query gives back what was
 * bound. A bind returns a new handle. An update counts its uploaded rows, or 1 with none. Transactions and savepoints
 * succeed, and so does any handshake. Names count up: {@code handle-1}, {@code ticket-1}, {@code transaction-1}, {@code
 * savepoint-1}, {@code Bearer token-1}. SqlInfo names the server {@code scripted} 1.2.3. Other metadata and other
 * actions are {@code UNIMPLEMENTED}.
 */
public final class ScriptedServer implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(1);

    // Tests drop connections on purpose, and each would log a stack trace. The field keeps the setting alive.
    private static final Logger STREAM_ERRORS = Logger.getLogger("io.grpc.netty.NettyServerHandler");

    static {
        STREAM_ERRORS.setLevel(Level.SEVERE);
    }

    private final ExecutorService threads = Executors.newCachedThreadPool(task -> new Thread(task, "scripted-server"));
    private final DefaultAnswers defaults = new DefaultAnswers();
    private final Dispatcher dispatcher = new Dispatcher(defaults, threads);
    private final Consumer<NettyServerBuilder> setup;
    private final ReservedPort reserved = ReservedPort.any();
    private Server server;
    private EventLoopGroup loops;

    private ScriptedServer(Consumer<NettyServerBuilder> setup) {
        this.setup = setup;
    }

    public static ScriptedServer start() {
        return start(builder -> {});
    }

    /** Starts with the test's own settings, such as TLS, interceptors or a message limit (none by default). */
    public static ScriptedServer start(Consumer<NettyServerBuilder> setup) {
        ScriptedServer scripted = new ScriptedServer(setup);
        scripted.listen();
        return scripted;
    }

    public int port() {
        return reserved.port();
    }

    /** The plaintext URL. Further options follow as {@code &name=value}. */
    public String url() {
        return ServerProcess.url(port());
    }

    /** Answers every call of a kind. {@code Call::proceed} restores the default. */
    public ScriptedServer on(Kind kind, Script script) {
        dispatcher.scripts.put(kind, script);
        return this;
    }

    /** Answers the next call of a kind. Several queue up. */
    public ScriptedServer once(Kind kind, Script script) {
        dispatcher.once(kind).add(script);
        return this;
    }

    /** Answers every action of a type, such as {@code SetSessionOptions}. */
    public ScriptedServer onAction(String type, Script script) {
        dispatcher.actions.put(type, script);
        return this;
    }

    /** Answers uploads of a kind at their first message and reads no further. Other scripts wait for the last. */
    public ScriptedServer onFirstMessage(Kind kind, Script script) {
        dispatcher.early.put(kind, script);
        return this;
    }

    /** Runs ahead of every call's answer, to check or add headers or to delay. If it fails the call, that is final. */
    public ScriptedServer before(Script script) {
        dispatcher.before.add(script);
        return this;
    }

    /** The result of every query, bound ones too. */
    public ScriptedServer result(Table table) {
        return result(table.messages());
    }

    public ScriptedServer result(List<FlightData> messages) {
        defaults.result = messages;
        return this;
    }

    /** The result of the query with exactly this text. */
    public ScriptedServer result(String sql, Table table) {
        defaults.resultsBySql.put(sql, table.messages());
        return this;
    }

    /** The parameter schema that a prepare declares. There is none by default. */
    public ScriptedServer parameters(Field... fields) {
        return prepared(reply -> reply.setParameterSchema(Ipc.schemaBytes(new Schema(List.of(fields)))));
    }

    /** Edits the reply to every prepare, after any earlier edits: for {@code is_update} or {@code dataset_schema}. */
    public ScriptedServer prepared(Consumer<ActionCreatePreparedStatementResult.Builder> edit) {
        defaults.prepared = defaults.prepared.andThen(edit);
        return this;
    }

    public ScriptedServer bindReply(BindReply reply) {
        defaults.handles.bindReply(reply);
        return this;
    }

    /** Sets a SqlInfo to a String, Boolean, Long, Integer or list of strings. Null removes it. */
    public ScriptedServer sqlInfo(SqlInfo id, Object value) {
        defaults.sqlInfo.compute(id.getNumber(), (key, old) -> value);
        return this;
    }

    /** The result of a metadata command, such as {@code CommandGetTables}. */
    public ScriptedServer metadata(Class<? extends Message> command, Table table) {
        defaults.metadata.put(command, table.messages());
        return this;
    }

    /** Makes every handle issued so far {@code NOT_FOUND}. */
    public void forgetHandles() {
        defaults.handles.forget();
    }

    /** The newest handle of each prepared statement that is not closed. */
    public List<String> openHandles() {
        return defaults.handles.open();
    }

    /** The calls of the given kinds in order of arrival; with no kind, all of them. */
    public List<Call> calls(Kind... kinds) {
        return dispatcher.calls.stream()
                .filter(call -> kinds.length == 0 || List.of(kinds).contains(call.kind()))
                .toList();
    }

    /** The kind of each call, leaving out metadata, which a driver may ask for at any time. */
    public List<Kind> kinds() {
        return calls().stream()
                .map(Call::kind)
                .filter(kind -> kind != Kind.METADATA && kind != Kind.METADATA_FETCH)
                .toList();
    }

    /** The latest call of a kind, allowing a minute for the first to arrive. */
    public Call last(Kind kind) {
        List<Call> calls = await(kind, 1);
        return calls.get(calls.size() - 1);
    }

    /** The calls of a kind, allowing a minute for there to be this many. */
    public List<Call> await(Kind kind, int count) {
        await(() -> calls(kind).size() >= count, count + " of " + kind);
        return calls(kind);
    }

    /** The open handles, allowing a minute for closes that are on their way to leave only this many. */
    public List<String> awaitOpenHandles(int count) {
        await(() -> openHandles().size() <= count, count + " open handles");
        return openHandles();
    }

    private void await(BooleanSupplier condition, String expected) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start > PATIENCE.toNanos()) {
                throw new AssertionError("Expected " + expected + " after " + calls());
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2));
        }
    }

    public void clearCalls() {
        dispatcher.calls.clear();
    }

    /** Drops every connection. When it returns, the port refuses connections. */
    public synchronized void stop() {
        boolean interrupted = Thread.interrupted();
        try {
            server.shutdownNow().awaitTermination();
        } catch (InterruptedException e) {
            interrupted = true;
        }
        // gRPC is done before the listening socket is: the JDK closes that only when its selector lets go of it.
        loops.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Stops if need be and listens again on the same port. Scripts, calls and handles are kept. */
    public synchronized void restart() {
        stop();
        listen();
    }

    @Override
    public void close() {
        stop();
        threads.shutdownNow();
        reserved.close();
        Throwable failure = dispatcher.scriptFailures.poll();
        if (failure != null) {
            throw new AssertionError("A script failed", failure);
        }
    }

    private synchronized void listen() {
        loops = new MultiThreadIoEventLoopGroup(
                2, new DefaultThreadFactory("scripted-server-io", true), NioIoHandler.newFactory());
        NettyServerBuilder builder = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), port()))
                .channelType(NioServerSocketChannel.class)
                .bossEventLoopGroup(loops)
                .workerEventLoopGroup(loops)
                .maxInboundMessageSize(Integer.MAX_VALUE)
                .addService(dispatcher.service());
        setup.accept(builder);
        try {
            server = builder.build().start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
