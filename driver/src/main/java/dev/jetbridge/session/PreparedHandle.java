package dev.jetbridge.session;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import dev.jetbridge.dialect.Quirk;
import dev.jetbridge.ipc.Field;
import dev.jetbridge.ipc.Schema;
import dev.jetbridge.ipc.StreamDecoder;
import dev.jetbridge.sql.Effects;
import dev.jetbridge.sql.SqlText;
import dev.jetbridge.trace.Phase;
import dev.jetbridge.trace.PhaseTimer;
import dev.jetbridge.transport.CallScope;
import dev.jetbridge.transport.MessageSource;
import dev.jetbridge.transport.Messages;
import dev.jetbridge.types.bind.Upload;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.arrow.flight.impl.Flight.FlightDescriptor;
import org.apache.arrow.flight.impl.Flight.FlightInfo;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionClosePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementRequest;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementResult;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementQuery;
import org.apache.arrow.flight.sql.impl.FlightSql.CommandPreparedStatementUpdate;
import org.apache.arrow.flight.sql.impl.FlightSql.DoPutPreparedStatementResult;
import org.jspecify.annotations.Nullable;

/**
 * The one owner of a prepared statement's handle. A stateless server answers a bind with a new handle that carries the
 * values, so every request is built from the current one at the moment of sending. It can hold values and tokens: do not
 * log it.
 */
public final class PreparedHandle {
    private final Session.Context context;
    private final SqlText sql;
    private final boolean wrapsRequests;
    private final Optional<Boolean> isUpdate;
    private final @Nullable Schema columns;
    private final @Nullable List<Field> parameters;
    private final CallScope preparedIn;
    private final long preparedAt = System.nanoTime();
    private final AtomicBoolean closed = new AtomicBoolean();
    private ByteString handle;
    private boolean updated;

    private PreparedHandle(
            FlightSqlConnection connection,
            Session.Context context,
            SqlText sql,
            List<ByteString> replies,
            CallScope scope)
            throws SQLException {
        ActionCreatePreparedStatementResult result =
                Messages.result(replies, ActionCreatePreparedStatementResult.getDefaultInstance());
        Schema declared = hint(connection, result.getParameterSchema(), sql);
        this.context = context;
        this.sql = sql;
        this.wrapsRequests = wrapsRequests(connection);
        this.isUpdate = result.hasIsUpdate() ? Optional.of(result.getIsUpdate()) : Optional.empty();
        this.columns = hint(connection, result.getDatasetSchema(), sql);
        this.parameters = declared == null ? null : declared.fields();
        this.preparedIn = scope;
        this.handle = result.getPreparedStatementHandle();
    }

    /** Prepares in the open transaction. If the scope stops first, a handle that still comes is closed. */
    public static PreparedHandle create(FlightSqlConnection connection, SqlText sql, Attempt attempt)
            throws SQLException {
        Session session = attempt.session();
        CallScope scope = attempt.scope();
        Session.Context context = session.context();
        ActionCreatePreparedStatementRequest.Builder request =
                ActionCreatePreparedStatementRequest.newBuilder().setQuery(sql.text());

        ByteString transaction = session.transactionId();
        if (transaction != null) {
            request.setTransactionId(transaction);
        }
        ByteString body = body(request.build(), wrapsRequests(connection));
        Consumer<List<ByteString>> closeLate = late -> {
            try {
                new PreparedHandle(connection, context, sql, late, scope).close(CallScope.noWaiting());
            } catch (SQLException noHandle) {
                // The prepare failed, so there is nothing to close.
            }
        };
        List<ByteString> closing = session.closing().beforePrepare(attempt);
        if (!closing.isEmpty()) {
            attempt.note(RetryDecision.Fact.BESIDE_CLOSE);
        }
        PreparedHandle prepared;
        PhaseTimer timer = PhaseTimer.begin(Phase.PREPARE);
        try {
            List<ByteString> replies = attempt.call(
                    mayRunWhilePreparing(sql) ? Operation.WRITE : Operation.IDEMPOTENT,
                    Effects.READ,
                    () -> session.client().doAction("CreatePreparedStatement", body, scope, closeLate));
            attempt.forget(RetryDecision.Fact.BESIDE_CLOSE);
            prepared = new PreparedHandle(connection, context, sql, replies, scope);
        } finally {
            timer.finish(0, 0);
        }
        if (!closing.contains(prepared.handle) || attempt.mayHaveRun()) {
            return prepared;
        }
        // The earlier close may come after this prepare, and would then end the new statement.
        session.closing().noteRepeatedHandle();
        prepared.close(scope);
        return create(connection, sql, attempt);
    }

    /** Nothing but a single query or DML statement is sure not to. */
    public static boolean mayRunWhilePreparing(SqlText sql) {
        return !Set.of(Effects.Kind.DATA).containsAll(sql.effects().kinds());
    }

    /** The text that was prepared. */
    public SqlText sql() {
        return sql;
    }

    public Session session() {
        return context.session();
    }

    /** Empty if the server did not say. */
    public Optional<Boolean> isUpdate() {
        return isUpdate;
    }

    /** Null if the server gave none, or a dummy. */
    public @Nullable Schema columns() {
        return columns;
    }

    /** Null if the server gave no schema, or a dummy. */
    public @Nullable List<Field> parameters() {
        return parameters;
    }

    /** The name of the first parameter, which tells how the server writes placeholders. Empty if there is none. */
    public String firstParameterName() {
        return parameters == null || parameters.isEmpty()
                ? ""
                : parameters.get(0).name();
    }

    /** Whether the statement would mean the same if it were prepared in this session now. */
    public boolean isValidIn(Session current, CallScope scope) throws SQLException {
        // A supplier that gives each call its own headers must not have one execution prepare twice.
        return isFreshIn(scope) ? session().equals(current) && hasCurrentVersion() : context.equals(current.context());
    }

    /** Whether this execution prepared it, so that its declared types are sure to be current. */
    public boolean isFreshIn(CallScope scope) {
        return preparedIn.equals(scope);
    }

    /** Whether a reply has replaced the handle that prepare gave. */
    public boolean wasUpdated() {
        return updated;
    }

    boolean hasCurrentVersion() {
        return context.version() == session().version();
    }

    boolean isOlderThan(Duration age) {
        return System.nanoTime() - preparedAt > age.toNanos();
    }

    /** Tells the attempt that its next calls carry this handle. */
    public void useIn(Attempt attempt) {
        attempt.note(RetryDecision.Fact.HANDLE);
        if (updated || !isFreshIn(attempt.scope()) || attempt.has(RetryDecision.Fact.RETRIED)) {
            attempt.note(RetryDecision.Fact.OLD_HANDLE);
        }
    }

    /** No reply, an empty reply, and an absent or empty field all keep the current handle. */
    public void bind(Upload values, Attempt attempt) throws SQLException {
        PhaseTimer timer = PhaseTimer.begin(Phase.BIND);
        AtomicLong bytes = new AtomicLong();
        try {
            MessageSource upload = values.open()::next;
            FlightDescriptor command = Messages.descriptor(queryCommand());
            for (ByteString reply : attempt.call(
                    Operation.BIND, () -> session().client().doPut(command, upload.counting(bytes), attempt.scope()))) {
                follow(Messages.unpack(reply, DoPutPreparedStatementResult.getDefaultInstance())
                        .getPreparedStatementHandle());
            }
            attempt.forget(RetryDecision.Fact.OLD_HANDLE);
        } finally {
            timer.finish(values.rows(), bytes.get());
        }
    }

    /** Asks with {@code GetSchema}. Null if the server cannot tell. */
    public @Nullable Schema askColumns(FlightSqlConnection connection, Attempt attempt) throws SQLException {
        try {
            FlightDescriptor command = Messages.descriptor(queryCommand());
            return hint(
                    connection,
                    attempt.call(Operation.IDEMPOTENT, () -> session().client().getSchema(command, attempt.scope())),
                    sql);
        } catch (SQLException e) {
            if (!attempt.kindOf(e).isAboutTheRequest() && !attempt.provesUnimplemented(e)) {
                throw e;
            }
            return null;
        }
    }

    public MessageLite queryCommand() {
        return CommandPreparedStatementQuery.newBuilder()
                .setPreparedStatementHandle(handle)
                .build();
    }

    public MessageLite updateCommand() {
        return CommandPreparedStatementUpdate.newBuilder()
                .setPreparedStatementHandle(handle)
                .build();
    }

    public void follow(ByteString next) {
        if (!next.isEmpty() && !next.equals(handle)) {
            handle = next;
            updated = true;
        }
    }

    /** A handle that no bind has replaced names something on the server, which goes when the statement does. */
    public boolean isNeededBy(FlightInfo result) {
        return !updated
                && !handle.isEmpty()
                && result.getEndpointList().stream()
                        .anyMatch(endpoint -> endpoint.getTicket()
                                .getTicket()
                                .toString(StandardCharsets.ISO_8859_1)
                                .contains(handle.toString(StandardCharsets.ISO_8859_1)));
    }

    /** Does not wait for the answer. A server may take an empty handle to mean all of the user's statements. */
    public void close(CallScope scope) {
        if (!handle.isEmpty() && !session().hasEnded() && !closed.getAndSet(true)) {
            MessageLite request = ActionClosePreparedStatementRequest.newBuilder()
                    .setPreparedStatementHandle(handle)
                    .build();
            session().closeHandle(handle, body(request, wrapsRequests), scope);
        }
    }

    private static boolean wrapsRequests(FlightSqlConnection connection) {
        return !connection.server().profile().has(Quirk.UNWRAPPED_STATEMENT_ACTIONS);
    }

    private static ByteString body(MessageLite request, boolean wrapped) {
        return wrapped ? Messages.pack(request) : request.toByteString();
    }

    /** Both schemas are the server's guesses, so the statement can do without one that is unreadable or a dummy. */
    private static @Nullable Schema hint(FlightSqlConnection connection, ByteString bytes, SqlText sql) {
        Schema schema;
        try {
            schema = bytes.isEmpty() ? null : StreamDecoder.parseSchema(bytes.toByteArray(), connection.limits());
        } catch (SQLException e) {
            return null;
        }
        String name = schema != null && schema.fields().size() == 1
                ? schema.fields().get(0).name()
                : "";
        boolean dummy = connection.server().profile().isDummyField(name)
                && !Pattern.compile("\\b" + Pattern.quote(name) + "\\b")
                        .matcher(sql.text())
                        .find();
        return dummy ? null : schema;
    }
}
