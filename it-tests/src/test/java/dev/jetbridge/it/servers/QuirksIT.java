package dev.jetbridge.it.servers;

import static dev.jetbridge.it.Jdbc.assertFails;
import static dev.jetbridge.it.Jdbc.firstColumn;
import static dev.jetbridge.it.Jdbc.update;
import static dev.jetbridge.it.Jdbc.with;
import static dev.jetbridge.it.rig.Kind.BIND;
import static dev.jetbridge.it.rig.Kind.CLOSE;
import static dev.jetbridge.it.rig.Kind.FETCH;
import static dev.jetbridge.it.rig.Kind.METADATA;
import static dev.jetbridge.it.rig.Kind.PLAN;
import static dev.jetbridge.it.rig.Kind.PREPARE;
import static dev.jetbridge.it.rig.Kind.UPDATE;
import static dev.jetbridge.it.rig.Table.int32;
import static dev.jetbridge.it.rig.Table.int64;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import dev.jetbridge.it.Scripted;
import dev.jetbridge.it.rig.Call;
import dev.jetbridge.it.rig.Ipc;
import dev.jetbridge.it.rig.Table;
import io.grpc.Status;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each quirk on a server that imitates it, including those of servers that the tests cannot run. */
class QuirksIT extends Scripted {
    private static final String INSERT = "INSERT INTO t VALUES (?)";

    private static ByteString schema(Field... fields) {
        return Ipc.schemaBytes(new Schema(List.of(fields)));
    }

    private int[] insertBatch(Object... values) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(INSERT);
        for (Object value : values) {
            with(statement, value).addBatch();
        }
        return statement.executeBatch();
    }

    private void declareOnce(String parameter) {
        server.once(
                PREPARE,
                call -> call.replyPacked(FlightSql.ActionCreatePreparedStatementResult.newBuilder()
                        .setParameterSchema(schema(int32(parameter)))
                        .build()));
    }

    @Test
    void aServerThatTypesItsParametersIsAskedNothingMore() throws SQLException {
        server.parameters(int32("id"));
        assertThat(with(connection.prepareStatement(INSERT), (Object) null).executeUpdate())
                .isEqualTo(1);
        assertThat(insertBatch(1, 2)).hasSize(2);
        assertThat(server.calls()).extracting(Call::kind).containsExactly(PREPARE, UPDATE, PREPARE, UPDATE);
    }

    @Test
    void theNameIsAskedForOnlyAtConnect() throws SQLException {
        update(connection, "DELETE FROM a");
        update(connection, "DELETE FROM b");
        assertThat(server.calls(METADATA)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Plan(\"Can't parse placeholder: ?\")",
                "unable to determine type of query parameter ?",
                "Plan(\"Conflicting types for id ?\")"
            })
    void aComplaintOfTheQuestionMarkBringsNumbersFromThenOn(String complaint) throws SQLException {
        server.once(PREPARE, call -> call.fail(Status.INTERNAL, complaint));
        with(connection.prepareStatement("SELECT '?', ? LIMIT?"), 1, 2).executeQuery();
        with(connection.prepareStatement("SELECT ?AS a"), 1).executeQuery();
        assertThat(server.calls(PREPARE))
                .extracting(Call::sql)
                .containsExactly("SELECT '?', ? LIMIT?", "SELECT '?', $1 LIMIT $2", "SELECT $1 AS a");
    }

    @ParameterizedTest
    @CsvSource({"$1, SELECT $1", "?, SELECT ?"})
    void aParameterNamedQuestionMarkBringsNumbersIfTheServerKnowsThem(String declared, String sent)
            throws SQLException {
        declareOnce("?");
        server.parameters(int32(declared));
        assertThat(firstColumn(with(connection.prepareStatement("SELECT ?"), 7).executeQuery()))
                .containsExactly(7);
        assertThat(server.last(PLAN).sql()).isEqualTo(sent);
        assertThat(server.awaitOpenHandles(1)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"true, SELECT $1", "false, SELECT ?"})
    void theOptionForcesEitherStyle(boolean numbered, String sent) throws SQLException {
        server.parameters(int32("?"));
        with(connect("&numberedPlaceholders=" + numbered).prepareStatement("SELECT ?"), 1)
                .executeQuery();
        assertThat(server.calls(PREPARE)).extracting(Call::sql).containsExactly(sent);
    }

    @Test
    void aServerThatAcknowledgesAnyHandleGetsItsWritesAsQueries() throws SQLException {
        server.parameters(int32("$1")).result(Table.of(int64("count")).row(1L)).on(UPDATE, call -> call.updated(-1));
        assertThat(insertBatch(5, 6)).containsExactly(1, 1);
        assertThat(server.kinds()).containsExactly(PREPARE, UPDATE, BIND, PLAN, FETCH, BIND, PLAN, FETCH);
        assertThat(server.last(UPDATE).sql())
                .as("the statement that the update named")
                .isNull();
    }

    @Test
    void anUnknownCountFromAServerThatChecksHandlesIsBelieved() throws SQLException {
        server.parameters(int32("$1")).once(UPDATE, Call::proceed).on(UPDATE, call -> call.updated(-1));
        assertThat(insertBatch(5)).containsExactly(Statement.SUCCESS_NO_INFO);
        assertThat(server.kinds()).containsExactly(PREPARE, UPDATE, UPDATE);
    }

    @Test
    void roapiGetsNoUpdateCallAndPreparesNothingThatItWouldRun() throws SQLException {
        named("RoAPI Flight SQL Server");
        connection.prepareStatement("SELECT 1 INTO t").executeUpdate();
        with(connection.prepareStatement("CREATE VIEW v AS SELECT ?"), 1).execute();
        assertThat(server.kinds()).containsExactly(PLAN, FETCH, PLAN, FETCH);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DorisFE", "StarRocks", "Deephaven"})
    void anUpdateWhoseValuesWouldNotBeTakenNamesTheWayOut(String name) throws SQLException {
        named(name);
        connection = connect("&inlineParameters=false");
        assertFails("HYC00", () -> insertBatch(1)).withMessageContaining("inlineParameters=true");
        assertThat(server.calls(UPDATE, PLAN)).isEmpty();
    }

    @Test
    void aHandleInPlaceOfACountIsRunAsSpiceExpects() throws SQLException {
        named("Spice.ai");
        server.parameters(int32("$1"))
                .on(
                        UPDATE,
                        call -> call.reply(FlightSql.DoPutPreparedStatementResult.newBuilder()
                                .setPreparedStatementHandle(ByteString.copyFromUtf8("bound"
                                        + (call.handle().equals("no such statement")
                                                ? ""
                                                : call.values().column(0))))
                                .build()))
                .on(PLAN, call -> call.endpoints("run"))
                .result(Table.of(int64("affected_rows")).row(3L));
        assertThat(insertBatch(5, 6)).containsExactly(3, 3);
        assertThat(server.calls(PLAN))
                .extracting(call -> call.command(FlightSql.CommandPreparedStatementUpdate.class)
                        .getPreparedStatementHandle()
                        .toStringUtf8())
                .containsExactly("bound[5]", "bound[6]");
        assertThat(server.calls(FETCH)).hasSize(2);
        assertThat(server.last(UPDATE).handle()).isEqualTo("bound[5]");
        assertFails("HYC00", () -> {
            server.on(
                    UPDATE,
                    call -> call.reply(
                            Any.newBuilder().setTypeUrl("something else").build()));
            update(connection, "DELETE FROM t");
        });
    }

    @Test
    void clickHouseGetsBareActionsAndABindBeforeEachRow() throws SQLException {
        named("ClickHouse");
        ByteString handle = ByteString.copyFromUtf8("id");
        server.on(
                        PREPARE,
                        call -> call.reply(FlightSql.ActionCreatePreparedStatementResult.newBuilder()
                                .setPreparedStatementHandle(handle)
                                .setParameterSchema(schema(int32("parameter_1")))
                                .build()))
                .on(BIND, call -> {})
                .on(UPDATE, call -> call.updated(1))
                .on(CLOSE, call -> {});
        try (PreparedStatement statement = connection.prepareStatement(INSERT)) {
            with(statement, 5).addBatch();
            with(statement, 6).addBatch();
            assertThat(statement.executeBatch()).containsExactly(1, 1);
        }
        server.await(CLOSE, 1);
        assertThat(server.kinds()).containsExactly(PREPARE, BIND, UPDATE, BIND, UPDATE, CLOSE);
        assertThat(server.last(BIND).values().column(0)).containsExactly(6);
        assertThat(server.last(PREPARE).request(Flight.Action.class).getBody())
                .isEqualTo(FlightSql.ActionCreatePreparedStatementRequest.newBuilder()
                        .setQuery(INSERT)
                        .build()
                        .toByteString());
        assertThat(server.last(CLOSE).request(Flight.Action.class).getBody())
                .isEqualTo(FlightSql.ActionClosePreparedStatementRequest.newBuilder()
                        .setPreparedStatementHandle(handle)
                        .build()
                        .toByteString());
    }

    @ParameterizedTest
    @CsvSource({
        "StarRocks, r, SELECT ?, ",
        "DorisFE, ResultMeta, SELECT ?, ",
        "Deephaven, DO_NOT_USE, SELECT ?, ",
        "StarRocks, r, SELECT ? AS r, r",
        "scripted, r, SELECT * FROM t WHERE 1 = ?, r"
    })
    void aDummyColumnIsHiddenAndARealOneIsNot(String name, String column, String sql, String shown)
            throws SQLException {
        named(name);
        server.parameters(int32(column)).prepared(reply -> reply.setDatasetSchema(schema(int32(column))));
        server.result(Table.of(int32(column)));
        PreparedStatement statement = connect("&inlineParameters=false").prepareStatement(sql);
        assertThat(
                        statement.getMetaData() == null
                                ? null
                                : statement.getMetaData().getColumnName(1))
                .isEqualTo(shown);
        assertThat(statement.getParameterMetaData().getParameterType(1))
                .isEqualTo(shown == null ? Types.OTHER : Types.INTEGER);
    }
}
