package dev.jetbridge.it.connect;

import static dev.jetbridge.it.Jdbc.assertFails;
import static dev.jetbridge.it.rig.Kind.FETCH;
import static dev.jetbridge.it.rig.Kind.PLAN;
import static dev.jetbridge.it.rig.Table.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetbridge.api.CallHeaders;
import dev.jetbridge.it.rig.Call;
import dev.jetbridge.it.rig.ScriptedServer;
import dev.jetbridge.it.rig.Table;
import java.sql.Connection;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import org.apache.arrow.flight.impl.Flight.FlightInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A download whose HTTP/2 window is not widened is only slow, so no other test would notice. */
class FlowControlIT extends Connecting {
    private static final Table SIXTEENTH_OF_A_MEGABYTE = Table.of(utf8("text")).row("x".repeat(1 << 16));

    /** Five megabytes are more than the queue holds, and more than a second reader's share. */
    private static void assertReadsFarAhead(Connection connection, ScriptedServer server) throws Exception {
        server.on(FETCH, call -> call.sendForEver(SIXTEENTH_OF_A_MEGABYTE));
        connection.createStatement().executeQuery("SELECT text FROM t").next();
        eventually(() -> server.last(FETCH).sent() > 5 * 16);
    }

    /** At another location, the download is the first stream of its socket. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLoneDownloadKeepsTheIdleBudgetFullAndUsesNoMore(boolean elsewhere) throws Exception {
        ScriptedServer source = elsewhere ? closing(ScriptedServer.start()) : server;
        source.on(FETCH, call -> call.sendForEver(SIXTEENTH_OF_A_MEGABYTE));
        server.on(
                PLAN,
                call -> call.send(FlightInfo.newBuilder()
                        .addEndpoint(Call.endpoint("t", "grpc://" + address(source)))
                        .build()));
        ResultSet rows = connect("").createStatement().executeQuery("SELECT text FROM t");
        for (int megabytes = 2; megabytes <= 16; megabytes += 2) {
            for (int row = 0; row < 2 * 16; row++) {
                rows.next();
            }
            int due = (megabytes + 10) * 16;
            eventually(() -> source.last(FETCH).sent() > due);
        }
        // Time for a server that is not held back to show it.
        Thread.sleep(300);
        assertThat(source.last(FETCH).sent()).isLessThan((16 + 13) * 16);
    }

    @Test
    void throughAProxy() throws Exception {
        Tunnel proxy = closing(Tunnel.proxy(server.port(), null));
        assertReadsFarAhead(connect("proxy=http://" + proxy.address()), server);
    }

    @Test
    void overTls() throws Exception {
        Certificates identity = Certificates.authority("authority").issue("localhost", "EC", Duration.ofDays(1));
        Tunnel secure = closing(Tunnel.tls(server, identity, null));
        assertReadsFarAhead(connect(secure.address(), "disableCertificateVerification=true"), server);
    }

    @Test
    void afterCallsThatWereCancelledAtTheServersLimit() throws Exception {
        ScriptedServer narrow = closing(ScriptedServer.start(setup -> setup.maxConcurrentCallsPerConnection(4)));
        Connection connection = connect(address(narrow), "useEncryption=false");
        narrow.on(FETCH, call -> call.sendForEver(SIXTEENTH_OF_A_MEGABYTE));
        for (int i = 0; i < 5; i++) {
            narrow.once(PLAN, call -> call.endpoints(Collections.nCopies(8, "t").toArray(String[]::new)));
            connection.createStatement().executeQuery("SELECT text FROM t").close();
        }
        narrow.once(PLAN, call -> call.endpoints("last"));
        connection.createStatement().executeQuery("SELECT text FROM t").next();
        eventually(() ->
                narrow.calls(FETCH).stream().anyMatch(call -> call.ticket().equals("last") && call.sent() > 5 * 16));
    }

    @Test
    void afterAFetchThatCouldNotStart() throws Exception {
        Connection connection = connect("");
        CallHeaders headers = connection.unwrap(CallHeaders.class);
        headers.setCallHeaders(() -> {
            if (!server.calls(PLAN).isEmpty()) {
                throw new OutOfMemoryError("Java heap space");
            }
            return Map.of();
        });
        server.clearCalls();
        assertFails("54000", () -> query(connection));
        headers.setCallHeaders(null);
        assertReadsFarAhead(connection, server);
    }
}
