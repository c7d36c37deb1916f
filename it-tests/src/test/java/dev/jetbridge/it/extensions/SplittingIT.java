package dev.jetbridge.it.extensions;

import static dev.jetbridge.it.Jdbc.assertFails;
import static dev.jetbridge.it.Jdbc.firstColumn;
import static dev.jetbridge.it.Jdbc.rows;
import static dev.jetbridge.it.Jdbc.with;
import static dev.jetbridge.it.rig.Kind.CANCEL;
import static dev.jetbridge.it.rig.Kind.CLOSE;
import static dev.jetbridge.it.rig.Kind.FETCH;
import static dev.jetbridge.it.rig.Kind.PLAN;
import static dev.jetbridge.it.rig.Kind.POLL;
import static dev.jetbridge.it.rig.Table.int32;
import static dev.jetbridge.it.rig.Table.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetbridge.api.LongQuery;
import dev.jetbridge.api.QueryParts;
import dev.jetbridge.api.SplitQuery;
import dev.jetbridge.it.Scripted;
import dev.jetbridge.it.rig.BindReply;
import dev.jetbridge.it.rig.Call;
import dev.jetbridge.it.rig.Ipc;
import dev.jetbridge.it.rig.Table;
import io.grpc.Status;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flight.impl.Flight.FlightDescriptor;
import org.apache.arrow.flight.impl.Flight.FlightEndpoint;
import org.apache.arrow.flight.impl.Flight.FlightInfo;
import org.apache.arrow.flight.impl.Flight.PollInfo;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One run of a query, whose endpoints other connections read. */
class SplittingIT extends Scripted {
    private static final String QUERY = "SELECT ticket FROM t";
    private static final Field TICKET = utf8("ticket");
    private static final long FAR_FUTURE = 4_000_000_000L;

    private Statement statement;
    private SplitQuery queries;

    @BeforeEach
    void answerWithThreeEndpoints() throws SQLException {
        server.on(POLL, call -> call.fail(Status.UNIMPLEMENTED))
                .on(FETCH, call -> call.send(Table.of(TICKET).row(call.ticket())));
        plan(info(3));
        statement = connection.createStatement();
        queries = statement.unwrap(SplitQuery.class);
    }

    private static FlightInfo.Builder info(int endpoints) {
        FlightInfo.Builder info = FlightInfo.newBuilder()
                .setSchema(Ipc.schemaBytes(Table.of(TICKET).schema()))
                .setTotalRecords(-1);
        IntStream.rangeClosed(1, endpoints).forEach(n -> info.addEndpoint(Call.endpoint(Integer.toString(n))));
        return info;
    }

    private static FlightEndpoint expiring(long epochSecond) {
        FlightEndpoint.Builder endpoint = Call.endpoint("1").toBuilder();
        endpoint.getExpirationTimeBuilder().setSeconds(epochSecond);
        return endpoint.build();
    }

    private void plan(FlightInfo.Builder info) {
        FlightInfo reply = info.build();
        server.on(PLAN, call -> call.send(reply));
    }

    private String firstToken() throws SQLException {
        return queries.split(QUERY).tokens().get(0);
    }

    private List<Object> readEach(QueryParts parts) throws SQLException {
        List<Object> values = new ArrayList<>();
        for (String token : parts.tokens()) {
            values.addAll(firstColumn(
                    connect("").createStatement().unwrap(SplitQuery.class).attach(token)));
        }
        return values;
    }

    @Test
    void theQueryRunsOnceAndEachTokenReadsItsOwnEndpoint() throws SQLException {
        QueryParts parts = queries.split(QUERY);
        assertThat(parts.columns().getColumnLabel(1)).isEqualTo("ticket");
        assertThat(parts.columns().getColumnType(1)).isEqualTo(Types.VARCHAR);
        assertThat(parts.rowCount()).isEmpty();
        assertThat(parts.repeatableUntil()).isEmpty();
        assertThat(firstColumn(queries.attach(parts.tokens().get(2)))).containsExactly("3");
        assertThat(firstColumn(
                        statement.unwrap(LongQuery.class).attach(parts.tokens().get(0))))
                .containsExactly("1");
        parts.close();
        connection.close();
        assertThat(server.kinds()).containsExactly(POLL, PLAN, FETCH, FETCH);
        assertThat(readEach(parts)).containsExactly("1", "2", "3");
    }

    @Test
    void aPolledQueryIsSplitOnceItIsComplete() throws SQLException {
        for (int step = 0; step <= 3; step++) {
            PollInfo.Builder reply = PollInfo.newBuilder().setInfo(info(step)).setProgress(step / 3.0);
            if (step < 3) {
                reply.setFlightDescriptor(FlightDescriptor.newBuilder().addPath("more"));
            }
            server.once(POLL, call -> call.send(reply.build()));
        }
        List<Double> progress = new ArrayList<>();
        statement.unwrap(LongQuery.class).setProgressListener(progress::add);
        QueryParts parts = queries.split(QUERY);
        assertThat(server.kinds()).containsExactly(POLL, POLL, POLL, POLL);
        assertThat(progress).containsExactly(0.0, 1 / 3.0, 2 / 3.0, 1.0);
        assertThat(readEach(parts)).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPolledQueryThatIsCancelledOrFailsGivesNoPartsAndIsStopped(boolean cancelled) {
        PollInfo running = PollInfo.newBuilder()
                .setInfo(info(1))
                .setFlightDescriptor(FlightDescriptor.newBuilder().addPath("more"))
                .build();
        server.once(POLL, call -> call.send(running)).once(POLL, call -> {
            if (cancelled) {
                statement.cancel();
                call.hang();
            } else {
                call.fail(Status.INTERNAL, "out of disk");
            }
        });
        assertFails(cancelled ? "57014" : "HY000", () -> queries.split(QUERY));
        assertThat(server.await(CANCEL, 1)).isNotEmpty();
    }

    @Test
    void aResultWithNoEndpointsHasColumnsAndNoTokens() throws SQLException {
        plan(info(0));
        QueryParts parts = queries.split(QUERY);
        assertThat(parts.tokens()).isEmpty();
        assertThat(parts.columns().getColumnCount()).isOne();
    }

    @Test
    void columnsThatThePlanLacksComeFromPrepareOrAreNull() throws SQLException {
        plan(info(1).clearSchema());
        QueryParts parts = queries.split(QUERY);
        assertThat(parts.columns()).isNull();
        assertThat(readEach(parts)).containsExactly("1");

        server.prepared(reply -> reply.setDatasetSchema(info(0).getSchema()));
        assertThat(connection
                        .prepareStatement(QUERY)
                        .unwrap(SplitQuery.class)
                        .split()
                        .columns()
                        .getColumnLabel(1))
                .isEqualTo("ticket");
    }

    @Test
    void thePlanGivesTheRowCountAndTheEarliestExpiry() throws SQLException {
        FlightInfo.Builder info =
                info(0).setTotalRecords(7).addEndpoint(expiring(FAR_FUTURE + 1)).addEndpoint(expiring(FAR_FUTURE));
        plan(info);
        QueryParts parts = queries.split(QUERY);
        assertThat(parts.rowCount()).hasValue(7);
        assertThat(parts.repeatableUntil()).hasValue(Instant.ofEpochSecond(FAR_FUTURE));

        plan(info.addEndpoint(Call.endpoint("once")));
        assertThat(queries.split(QUERY).repeatableUntil()).isEmpty();
    }

    @Test
    void aTokenGrowsWithNeitherTheEndpointsNorTheColumns() throws SQLException {
        Field[] wide = IntStream.range(0, 1000).mapToObj(i -> int32("c" + i)).toArray(Field[]::new);
        plan(info(10_000).setSchema(Ipc.schemaBytes(Table.of(wide).schema())));
        assertThat(queries.split(QUERY).tokens())
                .hasSize(10_000)
                .allMatch(token -> token.matches("jb2\\.[\\w-]{1,24}"));
    }

    @Test
    void closingCancellingOrLimitingAPartNeverCancelsTheQuery() throws SQLException {
        String token = firstToken();
        server.on(FETCH, call -> call.sendForEver(Table.of(TICKET).row("more")));
        queries.attach(token).close();

        ResultSet cancelled = queries.attach(token);
        statement.cancel();
        assertFails("57014", () -> rows(cancelled));

        statement.setMaxRows(1);
        assertThat(rows(queries.attach(token))).hasSize(1);

        statement.setMaxRows(0);
        queries.attach(token);
        statement.close();
        assertThat(server.await(FETCH, 4)).allMatch(Call::awaitCancelled);
        // A cancel would have left before this query.
        connection.createStatement().unwrap(SplitQuery.class).split(QUERY);
        assertThat(server.calls(CANCEL)).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "NEW_HANDLE"})
    void eachSplitKeepsItsOwnHandleAndValuesUntilItIsClosed(BindReply reply) throws SQLException {
        server.bindReply(reply).on(PLAN, Call::proceed).on(FETCH, Call::proceed);
        PreparedStatement query = connection.prepareStatement("SELECT ?");
        QueryParts first = with(query, 1).unwrap(SplitQuery.class).split();
        QueryParts second = with(query, 2).unwrap(SplitQuery.class).split();
        assertThat(server.awaitOpenHandles(2)).hasSize(2);
        assertThat(server.calls(PLAN))
                .extracting(Call::handle)
                .containsExactlyInAnyOrderElementsOf(server.openHandles());
        assertThat(readEach(first)).containsExactly(1);
        assertThat(readEach(second)).containsExactly(2);

        first.close();
        first.close();
        assertThat(server.await(CLOSE, 1)).hasSize(1);
        query.close();
        assertThat(server.await(CLOSE, 2)).extracting(Call::handle).doesNotHaveDuplicates();
        assertThat(server.calls(CANCEL)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTicketMayNameItsHandleWhichTheConnectionClosesAtTheLatest(boolean plain) throws SQLException {
        server.on(PLAN, call -> call.endpoints("rows of " + call.handle()));
        Connection owner = connect("&alwaysPrepare=true");
        QueryParts parts = plain
                ? owner.createStatement().unwrap(SplitQuery.class).split(QUERY)
                : owner.prepareStatement(QUERY).unwrap(SplitQuery.class).split();
        assertThat(readEach(parts))
                .containsExactly("rows of " + server.openHandles().get(0));
        owner.close();
        assertThat(server.await(CLOSE, 1)).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"NOT_FOUND", "INVALID_ARGUMENT", "FAILED_PRECONDITION", "INTERNAL"})
    void aPartThatTheServerRefusesNamesTheWayOut(Status.Code code) throws SQLException {
        String token = firstToken();
        server.on(FETCH, call -> call.fail(code.toStatus(), "no such ticket"));
        assertFails("", () -> queries.attach(token))
                .withMessageContainingAll("no such ticket", "expired", "already read", "split the query again");
    }

    @Test
    void anEmptyAnswerIsNoRowsOnlyWhileTheTicketMayBeReadAgain() throws SQLException {
        plan(info(1).addEndpoint(expiring(1)).addEndpoint(expiring(FAR_FUTURE)));
        List<String> tokens = queries.split(QUERY).tokens();
        server.on(FETCH, call -> call.fail(Status.OK));
        assertFails("42704", () -> queries.attach(tokens.get(0))).withMessageContaining("read already");
        assertFails("42704", () -> queries.attach(tokens.get(1))).withMessageContaining("expired");
        assertThat(rows(queries.attach(tokens.get(2)))).isEmpty();

        server.on(FETCH, call -> call.send(Ipc.schema(Table.of(TICKET).schema())));
        assertThat(rows(queries.attach(tokens.get(0)))).isEmpty();
    }

    @Test
    void aPartThatBreaksOffFailsUnlessItsTicketMayBeReadAgain() throws SQLException {
        plan(info(1).addEndpoint(expiring(FAR_FUTURE)));
        List<String> tokens = queries.split(QUERY).tokens();
        SplitQuery worker = connect("&retryReads=true").createStatement().unwrap(SplitQuery.class);
        Table first = Table.of(TICKET).row("a");
        for (int i = 0; i < 2; i++) {
            server.once(FETCH, call -> {
                call.send(first);
                call.fail(Status.UNAVAILABLE);
            });
        }
        server.on(FETCH, call -> {
            call.send(first);
            call.send(Table.of(TICKET).row("b").batch());
        });
        assertFails("HY000", () -> rows(worker.attach(tokens.get(0)))).withMessageContaining("unavailable");
        assertThat(firstColumn(worker.attach(tokens.get(1)))).containsExactly("a", "b");
        assertThat(server.kinds()).containsExactly(FETCH, FETCH, FETCH);
    }

    @Test
    void aPartWithOtherColumnsThanWereAnnouncedIsRefused() throws SQLException {
        String token = firstToken();
        server.on(FETCH, call -> call.send(Table.of(int32("ticket")).row(1)));
        assertFails("XX001", () -> queries.attach(token)).withMessageContaining("ticket INTEGER");
        assertThat(statement.getResultSet()).isNull();
    }

    /** Users store tokens, so this one must open in every release. */
    @Test
    void aTokenOfVersion2Opens() throws SQLException {
        assertThat(firstColumn(queries.attach("jb2.3w6FJQrvuVsKAwoBMQ"))).containsExactly("1");
    }

    @Test
    void aTokenThatIsDamagedAnywhereIsRefused() throws SQLException {
        String token = firstToken();
        for (int i = 0; i < token.length() - 1; i++) {
            String before = token.substring(0, i);
            String changed = before + (token.charAt(i) == '1' ? '2' : '1') + token.substring(i + 1);
            assertFails("HY024", () -> queries.attach(before));
            assertFails("HY024", () -> queries.attach(changed));
        }
    }

    @Test
    void aTicketThatHoldsTheLoginGivesNoTokens() throws SQLException {
        plan(info(2).addEndpoint(Call.endpoint("planted-token:3")));
        SplitQuery own = connect("&token=planted-token").createStatement().unwrap(SplitQuery.class);
        assertFails("HYC00", () -> own.split(QUERY)).withMessageNotContaining("planted-token");
    }

    @Test
    void onlyAQueryOutsideATransactionCanBeSplit() throws SQLException {
        assertFails("HYC00", () -> queries.split("DELETE FROM t"));
        assertFails("HY010", queries::split);
        assertFails(
                "HY010",
                () -> connection
                        .prepareStatement(QUERY)
                        .unwrap(SplitQuery.class)
                        .split(QUERY));
        connection.setAutoCommit(false);
        assertFails("25000", () -> queries.split(QUERY));
        assertThat(server.kinds()).isEmpty();
    }
}
