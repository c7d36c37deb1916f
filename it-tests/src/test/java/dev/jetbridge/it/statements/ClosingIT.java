package dev.jetbridge.it.statements;

import static dev.jetbridge.it.Jdbc.firstColumn;
import static dev.jetbridge.it.Jdbc.update;
import static dev.jetbridge.it.Jdbc.with;
import static dev.jetbridge.it.rig.Kind.CLOSE;
import static dev.jetbridge.it.rig.Kind.PLAN;
import static dev.jetbridge.it.rig.Kind.PREPARE;
import static dev.jetbridge.it.rig.Kind.ROLLBACK;
import static dev.jetbridge.it.rig.Kind.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.jetbridge.api.CallHeaders;
import dev.jetbridge.it.Scripted;
import dev.jetbridge.it.rig.Call;
import dev.jetbridge.it.rig.Script;
import io.grpc.Status;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.arrow.flight.sql.impl.FlightSql.ActionCreatePreparedStatementResult;
import org.junit.jupiter.api.Test;

/** Closing a statement does not wait for the server, so its close overlaps the calls that follow. */
class ClosingIT extends Scripted {
    private static final Duration LATE = Duration.ofMillis(200);
    private static final Script CLOSE_LATE = call -> {
        call.pause(LATE);
        call.proceed();
    };

    private void request(int value) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement("SELECT ?")) {
            assertThat(firstColumn(with(statement, value).executeQuery())).containsExactly(value);
        }
    }

    @Test
    void theNextQueriesRunWhileACloseIsUnanswered() throws SQLException {
        CountDownLatch finished = new CountDownLatch(1);
        server.once(CLOSE, call -> {
            finished.await();
            call.proceed();
        });
        request(1);
        Call first = server.last(CLOSE);
        request(2);
        firstColumn(connection, "SELECT 1");

        assertThat(first.cancelled()).isFalse();
        finished.countDown();
        assertThat(server.awaitOpenHandles(0)).isEmpty();
    }

    @Test
    void aWriteComesAfterTheCloseOfAHandleThatMayHoldALock() throws SQLException {
        server.on(CLOSE, CLOSE_LATE)
                .on(UPDATE, call -> call.updated(server.openHandles().size()));
        request(1);
        assertThat(connection.createStatement().executeUpdate("DELETE FROM t")).isZero();
    }

    @Test
    void aCloseThatIsNeverAnsweredIsGivenUpAndTheWriteRuns() throws SQLException {
        server.on(CLOSE, Call::hang);
        request(1);
        assertThat(connection.createStatement().executeUpdate("DELETE FROM t")).isOne();
        assertThat(server.last(CLOSE).awaitCancelled()).isTrue();
    }

    @Test
    void aWriteComesAfterMoreClosesThanMayBeUnanswered() throws SQLException {
        connection = connect("&statementCacheSize=32");
        for (int i = 0; i < 20; i++) {
            try (PreparedStatement statement = connection.prepareStatement("SELECT ? -- " + i)) {
                firstColumn(with(statement, i).executeQuery());
            }
        }
        server.on(CLOSE, CLOSE_LATE)
                .on(UPDATE, call -> call.updated(server.openHandles().size()));
        connection.setAutoCommit(false);
        assertThat(connection.createStatement().executeUpdate("DELETE FROM t")).isZero();
    }

    @Test
    void aServerWithRoomForOneHandleRefusesNoRequest() throws SQLException {
        server.on(CLOSE, CLOSE_LATE).on(PREPARE, call -> {
            if (server.openHandles().isEmpty()) {
                call.proceed();
            } else {
                call.fail(Status.RESOURCE_EXHAUSTED, "Too many statements");
            }
        });
        for (int i = 0; i < 3; i++) {
            request(i);
        }
        assertThat(server.calls(PLAN)).hasSize(3);
    }

    @Test
    void aSlowCloseTakesNoTimeFromTheLastRollback() throws SQLException {
        AtomicBoolean rolledBack = new AtomicBoolean();
        server.on(CLOSE, Call::hang).on(ROLLBACK, call -> {
            call.pause(Duration.ofMillis(900));
            rolledBack.set(!call.cancelled());
        });
        connection.setAutoCommit(false);
        update(connection, "DELETE FROM t");
        request(1);
        connection.close();
        assertThat(rolledBack).isTrue();
    }

    @Test
    void closingTheConnectionWaitsForThem() throws SQLException {
        server.on(CLOSE, call -> {
            call.pause(Duration.ofMillis(700));
            if (!call.cancelled()) {
                call.proceed();
            }
        });
        request(1);
        connection.close();
        assertThat(server.openHandles()).isEmpty();
    }

    @Test
    void aServerThatAnswersNoneIsNotFloodedWithThem() throws SQLException {
        List<PreparedStatement> statements = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            statements.add(connection.prepareStatement("SELECT ?"));
            statements.get(i).getParameterMetaData();
        }
        server.on(CLOSE, Call::hang);
        for (PreparedStatement statement : statements) {
            statement.close();
        }
        // The last waited until the first had been given up, so it outlasts that one.
        List<Call> closes = server.await(CLOSE, 20);
        assertThat(closes.get(0).awaitCancelled()).isTrue();
        closes.get(19).pause(Duration.ofMillis(500));
        assertThat(closes.get(19).cancelled()).isFalse();
    }

    @Test
    void aLateCloseDoesNotEndTheNextStatementOfTheSameName() throws SQLException {
        AtomicBoolean open = new AtomicBoolean();
        server.on(PREPARE, call -> {
                    open.set(true);
                    call.replyPacked(ActionCreatePreparedStatementResult.newBuilder()
                            .setPreparedStatementHandle(ByteString.copyFromUtf8(call.sql()))
                            .build());
                })
                .on(CLOSE, call -> {
                    call.pause(LATE);
                    open.set(false);
                })
                .on(UPDATE, call -> {
                    if (open.get()) {
                        call.updated(1);
                    } else {
                        call.fail(Status.INVALID_ARGUMENT, "No such statement");
                    }
                });
        for (int i = 0; i < 3; i++) {
            try (PreparedStatement statement = connection.prepareStatement("DELETE FROM t WHERE id = ?")) {
                assertThat(with(statement, i).executeUpdate()).isOne();
            }
        }
        assertThat(server.calls(PREPARE))
                .as("only the first repeat costs a prepare")
                .hasSizeLessThanOrEqualTo(4);
        assertThat(server.calls(UPDATE)).hasSize(3);
    }

    @Test
    void aLateCloseDoesNotBringAnOldCookieBack() throws SQLException {
        CountDownLatch changed = new CountDownLatch(1);
        server.on(CLOSE, call -> {
            changed.await();
            call.withHeader("set-cookie", "session=old").proceed();
        });
        request(1);
        server.once(PLAN, call -> call.withHeader("set-cookie", "session=new").proceed());
        firstColumn(connection, "SELECT 1");
        changed.countDown();

        update(connection, "DELETE FROM t");
        assertThat(server.last(UPDATE).header("cookie")).isEqualTo("session=new");
    }

    @Test
    void aCloseHasTheApplicationsHeaders() throws SQLException {
        connection.unwrap(CallHeaders.class).setCallHeaders(() -> Map.of("database", "sales"));
        request(1);
        assertThat(server.last(CLOSE).header("database")).isEqualTo("sales");
    }
}
