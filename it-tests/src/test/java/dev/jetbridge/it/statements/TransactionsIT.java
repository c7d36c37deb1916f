package dev.jetbridge.it.statements;

import static dev.jetbridge.it.Jdbc.assertFails;
import static dev.jetbridge.it.Jdbc.firstColumn;
import static dev.jetbridge.it.Jdbc.update;
import static dev.jetbridge.it.Jdbc.with;
import static dev.jetbridge.it.rig.Kind.BEGIN;
import static dev.jetbridge.it.rig.Kind.COMMIT;
import static dev.jetbridge.it.rig.Kind.FETCH;
import static dev.jetbridge.it.rig.Kind.PLAN;
import static dev.jetbridge.it.rig.Kind.PREPARE;
import static dev.jetbridge.it.rig.Kind.ROLLBACK;
import static dev.jetbridge.it.rig.Kind.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.jetbridge.api.ArrowResult;
import dev.jetbridge.api.BulkLoader;
import dev.jetbridge.it.Scripted;
import dev.jetbridge.it.rig.Call;
import dev.jetbridge.it.rig.Kind;
import io.grpc.Status;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.apache.arrow.flight.sql.impl.FlightSql.SqlInfo;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the driver sends for transactions, and what it reports when that goes wrong. */
class TransactionsIT extends Scripted {
    private static final String WRITE = "DELETE FROM t";

    private void withoutTransactions(Integer advertised) {
        sqlInfo(SqlInfo.FLIGHT_SQL_SERVER_TRANSACTION, advertised)
                .on(BEGIN, call -> call.fail(Status.UNIMPLEMENTED, "No such action"));
    }

    @Test
    void aTransactionBeginsAtItsFirstStatement() throws SQLException {
        connection.setAutoCommit(false);
        connection.commit();
        connection.rollback();
        assertThat(server.kinds()).isEmpty();
        update(connection, WRITE);
        firstColumn(connection, "SELECT 1");
        connection.setAutoCommit(true);
        update(connection, WRITE);
        assertThat(server.calls(BEGIN, UPDATE, PLAN, COMMIT))
                .extracting(Call::kind, Call::transactionId)
                .containsExactly(
                        tuple(BEGIN, null),
                        tuple(UPDATE, "transaction-1"),
                        tuple(PLAN, "transaction-1"),
                        tuple(COMMIT, "transaction-1"),
                        tuple(UPDATE, null));
    }

    @Test
    void aPreparedStatementFollowsItsConnectionFromOneTransactionToTheNext() throws SQLException {
        PreparedStatement statement = with(connection.prepareStatement("DELETE FROM t WHERE id = ?"), 1);
        statement.executeUpdate();
        connection.setAutoCommit(false);
        statement.executeUpdate();
        statement.executeUpdate();
        connection.rollback();
        statement.executeUpdate();
        connection.setAutoCommit(true);
        statement.executeUpdate();
        assertThat(server.calls(UPDATE))
                .extracting(Call::transactionId)
                .containsExactly(null, "transaction-1", "transaction-1", "transaction-2", null);
        assertThat(server.calls(PREPARE)).hasSize(4);
        assertThat(server.awaitOpenHandles(1)).hasSize(1);
    }

    @Test
    void closingRollsBack() throws SQLException {
        connection.setAutoCommit(false);
        update(connection, WRITE);
        connection.close();
        assertThat(server.kinds()).containsExactly(BEGIN, UPDATE, ROLLBACK);
    }

    @Test
    void aCommitWhoseReplyIsLostHasAnUnknownOutcome() throws SQLException {
        server.once(COMMIT, call -> server.restart());
        connection.setAutoCommit(false);
        update(connection, WRITE);
        assertFails("08007", connection::commit);
        assertThat(server.calls(COMMIT)).hasSize(1);
    }

    @Test
    void aRefusedCommitEndsTheTransaction() throws SQLException {
        server.once(COMMIT, call -> call.fail(Status.ABORTED, "conflict"));
        connection.setAutoCommit(false);
        update(connection, WRITE);
        assertFails("40", connection::commit).withMessageContaining("conflict");
        update(connection, WRITE);
        assertThat(server.kinds()).containsExactly(BEGIN, UPDATE, COMMIT, ROLLBACK, BEGIN, UPDATE);
    }

    @Test
    void aRollbackThatCannotBeSentThrowsAndIsSentLater() throws SQLException {
        connection = connect("&retryTimeoutMs=500");
        connection.setAutoCommit(false);
        update(connection, WRITE);
        server.stop();
        assertFails("08", connection::rollback).withMessageContaining("did not confirm the rollback");
        server.restart();
        update(connection, WRITE);
        assertThat(server.kinds()).containsExactly(BEGIN, UPDATE, ROLLBACK, BEGIN, UPDATE);
    }

    @Test
    void aWriteOfUnknownOutcomeIsNeverCommitted() throws SQLException {
        server.once(UPDATE, call -> call.fail(Status.UNAVAILABLE, "upstream reset"));
        connection.setAutoCommit(false);
        assertFails("", () -> update(connection, WRITE)).withMessageContaining("outcome is unknown");
        update(connection, WRITE);
        assertFails("40000", connection::commit);
        assertThat(server.kinds()).containsExactly(BEGIN, UPDATE, UPDATE, ROLLBACK);
    }

    @Test
    void rollingBackToASavepointRemovesTheDoubt() throws SQLException {
        server.once(UPDATE, call -> call.fail(Status.UNAVAILABLE, "upstream reset"));
        connection.setAutoCommit(false);
        Savepoint before = connection.setSavepoint();
        assertFails("", () -> update(connection, WRITE));
        connection.rollback(before);
        connection.commit();
        assertThat(server.kinds())
                .containsExactly(BEGIN, Kind.SAVEPOINT, UPDATE, Kind.ROLLBACK_SAVEPOINT, PLAN, FETCH, COMMIT);
    }

    @Test
    void aSavepointEndsWithAnEarlierOneOrWithItsTransaction() throws SQLException {
        connection.setAutoCommit(false);
        Savepoint first = connection.setSavepoint("first");
        Savepoint second = connection.setSavepoint();
        connection.rollback(first);
        assertFails("3B001", () -> connection.rollback(second));
        connection.commit();
        assertFails("3B001", () -> connection.releaseSavepoint(first));
    }

    @Test
    void autoCommitModeHasNothingToEnd() {
        assertFails("25000", connection::commit);
        assertFails("25000", connection::rollback);
        assertFails("25000", connection::setSavepoint);
    }

    @ParameterizedTest
    @CsvSource({"0", "''"})
    void whereWritesTakeEffectAtOnceOnlyARollbackAfterOneFails(String advertised) throws SQLException {
        withoutTransactions(advertised.isEmpty() ? null : Integer.valueOf(advertised));
        connection = connect("&requireTransactions=false");
        assertThat(connection.getMetaData().supportsTransactions()).isFalse();
        connection.setAutoCommit(false);
        update(connection, WRITE);
        assertThat((Throwable) connection.getWarnings()).hasMessageContaining("no transactions");
        connection.commit();
        firstColumn(connection, "SELECT 1");
        server.once(UPDATE, call -> call.fail(Status.INVALID_ARGUMENT, "syntax error"));
        assertFails("42", () -> update(connection, WRITE));
        connection.rollback();
        update(connection, WRITE);
        assertFails("HYC00", connection::rollback).withMessageContaining("was not undone");
    }

    @Test
    void aFalseClaimOfTransactionsIsFoundOutBeforeTheFirstWrite() throws SQLException {
        withoutTransactions(1);
        connection.setAutoCommit(false);
        assertFails("HYC00", () -> update(connection, WRITE)).withMessageContaining("requireTransactions");
        assertThat(server.calls(UPDATE)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0", "''"})
    void withoutTransactionsReadsRunAndNothingThatMayWriteIsSent(String advertised) throws Exception {
        withoutTransactions(advertised.isEmpty() ? null : Integer.valueOf(advertised));
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        connection.setAutoCommit(false);
        byte[] rows = connection
                .createStatement()
                .executeQuery("SELECT 1")
                .unwrap(ArrowResult.class)
                .arrowStream()
                .readAllBytes();
        PreparedStatement batch = with(connection.prepareStatement("INSERT INTO t VALUES (?)"), 1);
        batch.addBatch();
        List<ThrowingCallable> writes = List.of(
                () -> update(connection, WRITE),
                () -> firstColumn(connection, WRITE + " RETURNING n"),
                () -> with(connection.prepareStatement("CALL transfer(?)"), 1).execute(),
                batch::executeBatch,
                () -> connection
                        .createStatement()
                        .unwrap(BulkLoader.class)
                        .load(
                                new BulkLoader.Target("t", BulkLoader.Mode.APPEND),
                                new ByteArrayInputStream(rows),
                                null));
        writes.forEach(write -> assertFails("HYC00", write).withMessageContaining("requireTransactions=false"));
        connection.rollback();

        assertThat((Throwable) connection.getWarnings()).isNull();
        assertThat(server.kinds())
                .filteredOn(kind -> kind != BEGIN && kind != Kind.METADATA)
                .containsExactly(PLAN, FETCH);
    }

    /** Envoy answers so while it has no route, and SQLite while another connection writes. */
    @ParameterizedTest
    @CsvSource({
        "2, UNIMPLEMENTED, '', HYC00",
        ", INTERNAL, database is locked, HY000",
        ", FAILED_PRECONDITION, database is locked, HY000"
    })
    void oneFailedBeginTeachesNothing(Integer advertised, Status.Code code, String words, String state)
            throws SQLException {
        server.sqlInfo(SqlInfo.FLIGHT_SQL_SERVER_TRANSACTION, advertised)
                .once(BEGIN, call -> call.fail(code.toStatus(), words));
        Connection lenient = connect("&requireTransactions=false");
        lenient.setAutoCommit(false);
        assertFails(state, () -> update(lenient, WRITE));
        update(lenient, WRITE);
        assertThat(server.calls(UPDATE)).map(Call::transactionId).containsExactly("transaction-1");
    }

    @Test
    void aBeginThatIsAnsweredAfterItsTimeoutIsRolledBack() throws SQLException {
        connection.setAutoCommit(false);
        Statement statement = connection.createStatement();
        statement.setQueryTimeout(1);
        CountDownLatch timedOut = new CountDownLatch(1);
        server.once(BEGIN, call -> {
            timedOut.await();
            call.proceed();
        });
        assertFails("HYT00", () -> statement.executeUpdate(WRITE));
        timedOut.countDown();
        assertThat(server.last(ROLLBACK).transactionId()).isEqualTo("transaction-1");
    }

    @Test
    void aServerThatHasBegunATransactionCannotDropThemSilently() throws SQLException {
        connection.setAutoCommit(false);
        update(connection, WRITE);
        connection.commit();
        server.once(BEGIN, call -> call.fail(Status.UNIMPLEMENTED));
        assertFails("HYC00", () -> update(connection, WRITE));
        assertThat(server.calls(UPDATE)).hasSize(1);
    }

    @Test
    void aStrongerIsolationThanTheServersIsRefused() throws SQLException {
        sqlInfo(SqlInfo.SQL_DEFAULT_TRANSACTION_ISOLATION, 3);
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
        assertThat(connection.getTransactionIsolation()).isEqualTo(Connection.TRANSACTION_REPEATABLE_READ);
        assertFails("HYC00", () -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
    }
}
