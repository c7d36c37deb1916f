package dev.jetbridge.it.bench;

import dev.jetbridge.it.rig.Jvm;
import dev.jetbridge.it.rig.ServerProcess;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.flight.impl.Flight;
import org.apache.arrow.flight.impl.FlightServiceGrpc;

/** The harness's hold on a {@link ReplayServer} process. */
final class Replayer implements AutoCloseable {
    record Tally(long calls, long insertedChecksum) {}

    private static final Jvm SERVER = Jvm.of(ReplayServer.class).flags("-Xms512m", "-Xmx512m", "-XX:+UseSerialGC");

    private final ServerProcess process;
    private final ManagedChannel channel;

    private Replayer(ServerProcess process, boolean tls) throws IOException {
        this.process = process;
        this.channel = BareCalls.channel(process.port(), tls);
    }

    static Replayer plaintext() throws IOException {
        return new Replayer(ServerProcess.start(port -> SERVER.command(Integer.toString(port))), false);
    }

    static Replayer tls(Path directory) throws IOException {
        Path keys = directory.resolve("keys.p12");
        Files.deleteIfExists(keys);
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        String options = "-genkeypair -keyalg RSA -dname CN=localhost -storepass " + ReplayServer.KEY_STORE_PASSWORD;
        List<String> command = Stream.concat(
                        Stream.of(keytool, "-keystore", keys.toString()), Stream.of(options.split(" ")))
                .toList();
        Jvm.Exit exit = Jvm.run(Jvm.process(command), Duration.ofMinutes(1));
        if (exit.code() != 0) {
            throw new IOException("keytool failed: " + exit);
        }
        return new Replayer(ServerProcess.start(port -> SERVER.command(Integer.toString(port), keys.toString())), true);
    }

    int port() {
        return process.port();
    }

    /** Has the server make its batches and send them once, which the first client would otherwise wait for. */
    void warmUp(Workload workload) {
        new BareCalls(channel)
                .query(workload.task().isScan() ? workload.scan() : workload.lookUp("0"))
                .join();
    }

    /** What the server has seen since the last tally. */
    Tally tally() {
        Flight.Action action =
                Flight.Action.newBuilder().setType(ReplayService.TALLY).build();
        var replies = FlightServiceGrpc.newBlockingStub(channel).doAction(action);
        String[] numbers = replies.next().getBody().toStringUtf8().split(" ", -1);
        replies.forEachRemaining(unused -> {});
        return new Tally(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]));
    }

    @Override
    public void close() {
        channel.shutdownNow();
        process.close();
    }
}
