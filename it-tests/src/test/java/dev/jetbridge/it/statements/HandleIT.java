package dev.jetbridge.it.statements;

import static dev.jetbridge.it.Jdbc.assertFails;
import static dev.jetbridge.it.Jdbc.firstColumn;
import static dev.jetbridge.it.Jdbc.rows;
import static dev.jetbridge.it.Jdbc.with;
import static dev.jetbridge.it.rig.Kind.BIND;
import static dev.jetbridge.it.rig.Kind.CLOSE;
import static dev.jetbridge.it.rig.Kind.FETCH;
import static dev.jetbridge.it.rig.Kind.PLAN;
import static dev.jetbridge.it.rig.Kind.PREPARE;
import static dev.jetbridge.it.rig.Kind.UPDATE;
import static dev.jetbridge.it.rig.Table.int32;
import static dev.jetbridge.it.rig.Table.int64;
import static dev.jetbridge.it.rig.Table.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.ByteString;
import dev.jetbridge.it.Scripted;
import dev.jetbridge.it.rig.BindReply;
import dev.jetbridge.it.rig.Call;
import io.grpc.Status;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flight.sql.impl.FlightSql;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The prepared statement's handle, against each way in which a server may treat it. */
class HandleIT extends Scripted {
    private static final String QUERY = "SELECT * FROM t WHERE id = ?";

    private static void assertEchoes(PreparedStatement statement, long value) throws SQLException {
        assertThat(firstColumn(with(statement, value).executeQuery())).containsExactly(value);
    }

    @ParameterizedTest
    @EnumSource
    void eachExecutionSeesItsOwnValuesAndNoHandleIsLeft(BindReply reply) throws SQLException {
        server.bindReply(reply);
        try (PreparedStatement statement = connection.prepareStatement(QUERY)) {
            for (long value = 0; value < 5; value++) {
                assertEchoes(statement, value);
            }
        }
        assertThat(server.calls(PLAN)).hasSize(5);
        assertThat(server.calls(PREPARE)).hasSize(reply == BindReply.NEW_HANDLE_NOT_BINDABLE ? 5 : 1);
        connection.close();
        assertThat(server.openHandles()).isEmpty();
    }

    @Test
    void everyLaterCallCarriesTheNewestHandle() throws SQLException {
        server.bindReply(BindReply.OLD_HANDLES_REJECTED);
        try (PreparedStatement statement = connection.prepareStatement("CALL f(?)")) {
            assertEchoes(statement, 1);
            assertEchoes(statement, 2);
            statement.executeUpdate();
        }
        server.await(CLOSE, 1);
        assertThat(server.calls(PREPARE, BIND, PLAN, UPDATE, CLOSE))
                .extracting(Call::kind, Call::handle)
                .containsExactly(
                        tuple(PREPARE, null),
                        tuple(BIND, "handle-1"),
                        tuple(PLAN, "handle-2"),
                        tuple(BIND, "handle-2"),
                        tuple(PLAN, "handle-3"),
                        tuple(UPDATE, "handle-3"),
                        tuple(CLOSE, "handle-3"));
    }

    @Test
    void theLastHandleThatIsNotEmptyWins() throws SQLException {
        server.once(BIND, call -> {
            call.reply(FlightSql.DoPutPreparedStatementResult.newBuilder()
                    .setPreparedStatementHandle(ByteString.copyFromUtf8("superseded"))
                    .build());
            call.proceed();
            call.reply(FlightSql.DoPutPreparedStatementResult.getDefaultInstance());
        });
        assertEchoes(connection.prepareStatement(QUERY), 7);
    }

    @Test
    void aBindThatFailsAfterItsReplyRunsNothing() throws SQLException {
        server.once(BIND, call -> {
            call.proceed();
            call.fail(Status.INTERNAL, "too late");
        });
        PreparedStatement statement = with(connection.prepareStatement(QUERY), 1);
        assertFails("HY000", statement::executeQuery).withMessageContaining("too late");
        assertThat(server.calls(PLAN)).isEmpty();
    }

    @Test
    void aForgottenHandleIsPreparedAgainOnceAndThenKept() throws SQLException {
        PreparedStatement statement = connection.prepareStatement(QUERY);
        assertEchoes(statement, 1);
        server.forgetHandles();
        for (long value = 2; value < 5; value++) {
            assertEchoes(statement, value);
        }
        assertThat(server.calls(PREPARE)).hasSize(2);
        assertThat(server.calls(PLAN)).hasSize(4);
    }

    @Test
    void aServerThatCannotBindUpdatedHandlesIsRememberedForTheConnection() throws SQLException {
        server.bindReply(BindReply.NEW_HANDLE_NOT_BINDABLE);
        for (int i = 0; i < 2; i++) {
            PreparedStatement statement = connection.prepareStatement(QUERY + " -- " + i);
            for (long value = 0; value < 3; value++) {
                assertEchoes(statement, value);
            }
        }
        assertThat(server.calls(BIND)).as("six binds and the one that failed").hasSize(7);
    }

    @Test
    void aBindThatKeepsFailingIsTriedOnlyTwice() throws SQLException {
        PreparedStatement statement = connection.prepareStatement(QUERY);
        assertEchoes(statement, 1);
        server.on(BIND, call -> call.fail(Status.INTERNAL, "no")).clearCalls();
        assertFails("HY000", statement::executeQuery);
        assertThat(server.calls(BIND)).hasSize(2);
    }

    @Test
    void aCallThatMayHaveRunIsNotRepeatedButTheNextStartsAfresh() throws SQLException {
        PreparedStatement statement = with(connection.prepareStatement("DELETE FROM t WHERE id = ?"), 1);
        statement.executeUpdate();
        server.forgetHandles();
        assertFails("42", statement::executeUpdate);
        assertThat(server.calls(UPDATE)).hasSize(2);
        assertThat(statement.executeUpdate()).isEqualTo(1);
    }

    @Test
    void anEmptyHandleIsUsedButNeverClosed() throws SQLException {
        server.prepared(reply -> reply.clearPreparedStatementHandle()).on(PLAN, call -> call.endpoints("only"));
        try (PreparedStatement statement = connection.prepareStatement("SELECT 1")) {
            assertThat(firstColumn(statement.executeQuery())).containsExactly(1);
        }
        assertThat(server.kinds()).containsExactly(PREPARE, PLAN, FETCH);
    }

    @Test
    void theLexerCountsTheParametersWhenTheServerDeclaresNone() throws SQLException {
        PreparedStatement statement = connection.prepareStatement("SELECT '?' /* ? */ FROM t WHERE a = ? AND b = ?");
        statement.setLong(1, 5);
        statement.setString(2, "x");
        assertThat(rows(statement.executeQuery())).containsExactly(List.of(5L, "x"));
        assertThat(server.last(BIND).values().schema().getFields()).containsExactly(int64("1"), utf8("2"));
    }

    @Test
    void aDummyParameterIsIgnored() throws SQLException {
        named("StarRocks").parameters(int32("r"));
        PreparedStatement statement = connection.prepareStatement("SELECT 1");
        assertThat(statement.getParameterMetaData().getParameterCount()).isZero();
        assertThat(firstColumn(statement.executeQuery())).containsExactly(1);
        assertThat(server.calls(BIND)).isEmpty();
    }

    @Test
    void numberedFieldsAreMatchedByNumberAndSentInOrder() throws SQLException {
        List<String> inTextOrder =
                IntStream.rangeClosed(1, 10).mapToObj(n -> "$" + n).sorted().toList();
        server.parameters(inTextOrder.stream()
                .map(name -> name.equals("$2") ? utf8(name) : int32(name))
                .toArray(Field[]::new));
        PreparedStatement statement = connection.prepareStatement("SELECT " + String.join(", ", inTextOrder));
        assertThat(statement.getParameterMetaData().getParameterType(2)).isEqualTo(Types.VARCHAR);
        assertThat(rows(with(statement, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10).executeQuery()))
                .containsExactly(List.of(1, "2", 3, 4, 5, 6, 7, 8, 9, 10));
    }

    @Test
    void anUnsetParameterIsNamedAndNothingIsRun() throws SQLException {
        PreparedStatement statement = connection.prepareStatement("SELECT ?, ?");
        with(statement, 1, 2).clearParameters();
        statement.setInt(1, 1);
        assertFails("07001", statement::executeQuery).withMessageContaining("Parameter 2");
        assertFails("07009", () -> statement.setInt(3, 1));
        assertThat(server.kinds()).containsExactly(PREPARE);
    }

    @Test
    void aSetterThatFailsDoesNotLeaveThePreviousValue() throws SQLException {
        PreparedStatement statement = with(connection.prepareStatement(QUERY), 1);
        assertFails("22", () -> statement.setObject(1, "4x", Types.INTEGER)).withMessageContaining("Parameter 1");
        assertFails("07001", statement::executeQuery);
    }

    @Test
    void withoutPrepareStatementsGoAsText() throws SQLException {
        server.on(PREPARE, call -> call.fail(Status.UNIMPLEMENTED, "no prepare here"));
        assertThat(firstColumn(connection.prepareStatement("SELECT 1").executeQuery()))
                .containsExactly(1);
        assertThat(connection.prepareStatement("DELETE FROM t").executeUpdate()).isEqualTo(1);
        with(connection.prepareStatement(QUERY), 1).executeQuery().close();
        assertThat(server.last(PLAN).sql()).isEqualTo(QUERY.replace("?", " 1 "));
    }

    @Test
    void aPlainStatementPreparesNothing() throws SQLException {
        Statement statement = connection.createStatement();
        for (int i = 0; i < 20; i++) {
            assertThat(firstColumn(statement.executeQuery("SELECT 1"))).containsExactly(1);
        }
        assertThat(server.kinds()).hasSize(40).containsOnly(PLAN, FETCH);
    }

    @Test
    void closingTheConnectionClosesWhatWasLeftOpen() throws SQLException {
        PreparedStatement statement = with(connection.prepareStatement(QUERY), 1);
        ResultSet result = statement.executeQuery();
        connection.close();
        assertThat(server.awaitOpenHandles(0)).isEmpty();
        assertThat(statement.isClosed()).isTrue();
        assertThat(result.isClosed()).isTrue();
        assertFails("08003", statement::executeQuery);
    }
}
