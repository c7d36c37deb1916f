package dev.jetbridge.it.statements;

import static dev.jetbridge.it.Jdbc.firstColumn;
import static dev.jetbridge.it.Jdbc.rows;
import static dev.jetbridge.it.Jdbc.update;
import static dev.jetbridge.it.Jdbc.with;
import static dev.jetbridge.it.rig.Kind.CLOSE;
import static dev.jetbridge.it.rig.Kind.PREPARE;
import static dev.jetbridge.it.rig.Table.int32;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetbridge.api.CallHeaders;
import dev.jetbridge.it.Scripted;
import dev.jetbridge.it.reference.ReferenceServer;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** No value or row comes from what the server declared before another client changed the table. */
class StaleDeclarationIT extends Scripted {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aValueIsNotConvertedToAColumnsOldType(boolean stateful) throws SQLException {
        String tables = "CREATE TABLE prices (p DECIMAL(10, 2)); CREATE TABLE keys AS SELECT 7 AS k";
        try (ReferenceServer engine = stateful ? ReferenceServer.stateful(tables) : ReferenceServer.stateless(tables);
                Connection mine = DriverManager.getConnection(engine.url() + "&statementCacheSize=4");
                Connection other = DriverManager.getConnection(engine.url())) {
            PreparedStatement insert = mine.prepareStatement("INSERT INTO prices VALUES (?)");
            PreparedStatement batch = mine.prepareStatement("INSERT INTO prices VALUES (?)");
            with(insert, BigDecimal.ONE).executeUpdate();
            with(batch, BigDecimal.ONE).executeUpdate();
            assertThat(keysLike(mine, "7")).containsExactly(7);

            update(other, "ALTER TABLE prices ALTER p TYPE DECIMAL(12, 4)");
            update(other, "ALTER TABLE keys ALTER k TYPE VARCHAR");
            update(other, "INSERT INTO keys VALUES ('007')");

            BigDecimal exact = new BigDecimal("1.2345");
            with(insert, exact).executeUpdate();
            with(batch, exact).addBatch();
            with(batch, exact).addBatch();
            batch.executeBatch();
            assertThat(firstColumn(other, "SELECT p FROM prices WHERE p > 1")).containsExactly(exact, exact, exact);
            assertThat(keysLike(mine, "007")).containsExactly("007");
        }
    }

    private static List<Object> keysLike(Connection on, String key) throws SQLException {
        try (PreparedStatement query = on.prepareStatement("SELECT k FROM keys WHERE k = ?")) {
            return firstColumn(with(query, key).executeQuery());
        }
    }

    @Test
    void valuesThatFitCostNoPrepareAndABatchAtMostOne() throws SQLException {
        server.parameters(int32("n"));
        PreparedStatement insert = connection.prepareStatement("INSERT INTO t VALUES (?)");
        with(insert, 1).executeUpdate();
        with(insert, 2L).executeUpdate();
        runBatch(insert, 3, 4, 5);
        assertThat(server.calls(PREPARE)).hasSize(1);

        runBatch(insert, "6", "7", "8");
        assertThat(server.calls(PREPARE)).hasSize(2);
    }

    private static void runBatch(PreparedStatement insert, Object... values) throws SQLException {
        for (Object value : values) {
            with(insert, value).addBatch();
        }
        insert.executeBatch();
    }

    @Test
    void aNewStatementHasANewPlan() throws SQLException {
        for (int i = 0; i < 2; i++) {
            try (PreparedStatement query = connection.prepareStatement("SELECT * FROM a_view WHERE n = ?")) {
                rows(with(query, 1).executeQuery());
            }
        }
        assertThat(server.calls(PREPARE)).hasSize(2);
    }

    @Test
    void anOpenStatementFollowsTheCallHeaders() throws SQLException {
        PreparedStatement query = with(connection.prepareStatement("SELECT ?"), 1);
        for (String tenant : List.of("first", "first", "second")) {
            connection
                    .unwrap(CallHeaders.class)
                    .setCallHeaders(() -> Map.of(
                            "database", tenant, "traceparent", UUID.randomUUID().toString()));
            rows(query.executeQuery());
        }
        assertThat(server.calls(PREPARE)).map(call -> call.header("database")).containsExactly("first", "second");
    }

    @Test
    void describingAfterADefinitionLeavesAnOpenResultItsHandle() throws SQLException {
        PreparedStatement query = with(connection.prepareStatement("SELECT ?"), 7);
        ResultSet open = query.executeQuery();
        update(connection, "CREATE TABLE u (a INT)");
        assertThat(query.getParameterMetaData().getParameterCount()).isOne();
        assertThat(server.calls(CLOSE)).isEmpty();

        assertThat(firstColumn(open)).containsExactly(7);
        query.close();
        assertThat(server.awaitOpenHandles(0)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "&inlineParameters=true"})
    void askingForTheMetadataOfEachParameterAllocatesLinearly(String option) throws SQLException {
        int count = 10_000;
        PreparedStatement insert =
                connect(option).prepareStatement("INSERT INTO t VALUES (?" + ", ?".repeat(count - 1) + ")");
        insert.getParameterMetaData();
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 1; i <= count; i++) {
            assertThat(insert.getParameterMetaData().getParameterCount()).isEqualTo(count);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(count * 10_000L);
    }
}
