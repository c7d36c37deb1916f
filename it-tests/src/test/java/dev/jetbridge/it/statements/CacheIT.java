package dev.jetbridge.it.statements;

import static dev.jetbridge.it.Jdbc.firstColumn;
import static dev.jetbridge.it.Jdbc.rows;
import static dev.jetbridge.it.Jdbc.update;
import static dev.jetbridge.it.Jdbc.with;
import static dev.jetbridge.it.rig.Kind.BIND;
import static dev.jetbridge.it.rig.Kind.CLOSE;
import static dev.jetbridge.it.rig.Kind.FETCH;
import static dev.jetbridge.it.rig.Kind.PLAN;
import static dev.jetbridge.it.rig.Kind.PREPARE;
import static dev.jetbridge.it.rig.Table.int32;
import static dev.jetbridge.it.rig.Table.int64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetbridge.api.CallHeaders;
import dev.jetbridge.it.Scripted;
import dev.jetbridge.it.rig.BindReply;
import dev.jetbridge.it.rig.Call;
import dev.jetbridge.it.rig.Table;
import io.grpc.Status;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.arrow.flight.impl.Flight;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The handles that a connection keeps after their statements have closed. */
class CacheIT extends Scripted {
    private static final String QUERY = "SELECT ?";

    @BeforeEach
    void turnItOn() throws SQLException {
        connection = connect("&statementCacheSize=4");
    }

    private static void request(Connection on, String sql, Object value) throws SQLException {
        try (PreparedStatement statement = on.prepareStatement(sql)) {
            assertThat(firstColumn(with(statement, value).executeQuery())).containsExactly(value);
        }
    }

    @ParameterizedTest
    @EnumSource
    void eachRequestSeesItsOwnValuesAndClosingLeavesNothing(BindReply reply) throws SQLException {
        server.bindReply(reply);
        for (int i = 0; i < 4; i++) {
            request(connection, QUERY, i);
        }
        int kept = reply == BindReply.NEW_HANDLE_NOT_BINDABLE ? 0 : 1;
        server.awaitOpenHandles(kept);
        server.clearCalls();
        request(connection, QUERY, 9);
        server.awaitOpenHandles(kept);
        assertThat(server.kinds())
                .isEqualTo(kept == 0 ? List.of(PREPARE, BIND, PLAN, FETCH, CLOSE) : List.of(BIND, PLAN, FETCH));
        connection.close();
        assertThat(server.openHandles()).isEmpty();
    }

    @Test
    void aHandleHasOneUserAtATime() throws SQLException {
        server.bindReply(BindReply.NONE);
        request(connection, QUERY, 0);
        try (PreparedStatement one = with(connection.prepareStatement(QUERY), 1);
                PreparedStatement other = with(connection.prepareStatement(QUERY), 2)) {
            rows(one.executeQuery());
            rows(other.executeQuery());
        }
        assertThat(server.calls(BIND)).extracting(Call::handle).containsExactly("handle-1", "handle-1", "handle-2");
        assertThat(server.awaitOpenHandles(1)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"'', 0", "&statementCacheSize=2, 2", "&statementCacheSize=4, 4"})
    void theCacheIsBounded(String option, int kept) throws SQLException {
        Connection sized = connect(option);
        for (int i = 0; i < 10; i++) {
            request(sized, QUERY + " -- " + i, i);
        }
        assertThat(server.awaitOpenHandles(kept)).hasSize(kept);
    }

    @Test
    void aHandleIsNotReusedWhereNoBindComesFirst() throws SQLException {
        for (int i = 0; i < 2; i++) {
            try (PreparedStatement query = connection.prepareStatement("SELECT 1");
                    PreparedStatement write = connection.prepareStatement("DELETE FROM t WHERE id = ?")) {
                rows(query.executeQuery());
                with(write, 1).executeUpdate();
            }
            assertThat(server.awaitOpenHandles(0)).isEmpty();
        }
        request(connection, QUERY, 1);
        server.forgetHandles();
        server.prepared(reply -> reply.setIsUpdate(true));
        assertThat(with(connection.prepareStatement(QUERY), 1).executeUpdate()).isEqualTo(1);
    }

    @Test
    void aHandleWhoseResultWasCutShortIsNotKept() throws SQLException {
        server.once(FETCH, call -> call.sendForEver(Table.of(int32("n")).row(1)));
        try (PreparedStatement statement = connection.prepareStatement(QUERY)) {
            assertThat(with(statement, 1).executeQuery().next()).isTrue();
        }
        assertThat(server.awaitOpenHandles(0)).isEmpty();
    }

    @Test
    void aHandleThatIsForgottenOrOutOfDateCausesNoFailure() throws SQLException {
        server.parameters(int32("n"));
        request(connection, QUERY, 1);
        server.forgetHandles();
        request(connection, QUERY, 2);
        server.parameters(int64("n"));
        request(connection, QUERY, 1L << 40);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"ALTER TABLE t ADD c INT", "USE other", "transaction", "schema", "catalog", "login", "headers"})
    void aChangeOfMeaningEmptiesIt(String change) throws SQLException {
        server.onAction("SetSessionOptions", call -> call.reply(Flight.SetSessionOptionsResult.getDefaultInstance()));

        connection = connect("&user=ann&password=hers&statementCacheSize=4");
        request(connection, QUERY, 1);
        switch (change) {
            case "catalog" -> connection.setCatalog("other");
            case "headers" -> connection.unwrap(CallHeaders.class).setCallHeaders(() -> Map.of("database", "other"));
            case "login" -> {
                server.once(PLAN, call -> call.fail(Status.UNAUTHENTICATED));
                firstColumn(connection, "SELECT 1");
            }
            case "transaction" -> connection.setAutoCommit(false);
            case "schema" -> connection.setSchema("other");
            default -> update(connection, change);
        }
        request(connection, QUERY, 2);
        assertThat(server.calls(PREPARE)).hasSize(2);
        if (change.equals("login")) {
            assertThat(server.calls(CLOSE))
                    .as("a handle reaches no other session")
                    .isEmpty();
        } else {
            assertThat(server.last(CLOSE).handle()).isEqualTo("handle-2");
        }
    }

    @Test
    void anIdleHandleIsLetGo() throws SQLException {
        request(connection, QUERY, 1);
        assertThat(server.last(CLOSE).handle()).isEqualTo("handle-2");
    }
}
