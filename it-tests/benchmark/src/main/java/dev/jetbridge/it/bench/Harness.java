package dev.jetbridge.it.bench;

import dev.jetbridge.it.bench.Workload.Setting;
import dev.jetbridge.it.rig.FaultProxy;
import dev.jetbridge.it.rig.Jvm;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs workloads, each with a fresh JVM for every side and with the sides taking turns. */
public final class Harness {
    static final List<String> CLIENT_FLAGS = List.of("-Xms1g", "-Xmx1g", "-XX:+UseG1GC", "-Duser.timezone=UTC");
    static final String PRE_TOUCH = "-XX:+AlwaysPreTouch";
    static final String PEER = "Apache";

    /** Checking a round takes time too, however short the round is. */
    private static final int MOST_WARM_UP_ROUNDS = 150;

    private static final long MEGABIT = 1_000_000 / 8;

    private final Path target = Jvm.testClasses().getParent();
    private final Path scratch = target.resolve("benchmark");
    private final Path ourJar = only(target.resolve("../../../driver/target"), "jetbridge-jdbc-*-all.jar");
    private final Path peerJar = only(target.resolve("peer"), "flight-sql-jdbc-driver-*.jar");
    private final int divisor;
    private final int rounds;

    /** A quick harness does little work and hardly warms up: it shows that all is in order, not how fast. */
    public Harness(boolean quick) throws IOException {
        this.divisor = quick ? 32 : 1;
        this.rounds = quick ? 1 : 15;
        copyWorkloadClasses();
    }

    /** Runs the named workloads, or all of them if none is named. */
    public Report run(List<String> names) throws IOException {
        List<Workload> workloads = names.isEmpty()
                ? Workload.ALL
                : names.stream().map(Workload::named).toList();
        List<Comparison> comparisons = new ArrayList<>();
        try (Replayer plaintext = Replayer.plaintext()) {
            for (Workload workload : workloads) {
                long start = System.nanoTime();
                Comparison comparison = runInItsSetting(workload, plaintext);
                comparisons.add(comparison);
                System.err.printf(
                        Locale.ROOT,
                        "%s: %.2fx, measured in %d s%n",
                        workload.name(),
                        comparison.speedUp(Round::wallNanos).median(),
                        Duration.ofNanos(System.nanoTime() - start).toSeconds());
            }
        }
        return new Report(comparisons, peerJar.getFileName().toString(), rounds);
    }

    private Comparison runInItsSetting(Workload workload, Replayer plaintext) throws IOException {
        return switch (workload.setting()) {
            case TLS -> {
                try (Replayer tls = Replayer.tls(scratch)) {
                    yield compare(workload, tls, tls.port());
                }
            }
            case LATENCY -> overLink(workload, plaintext, 5, Long.MAX_VALUE);
            case LONG_LINK -> overLink(workload, plaintext, 100, 100 * MEGABIT);
            case FAST_LINK -> overLink(workload, plaintext, 30, 1000 * MEGABIT);
            // Far more than the machine reaches. With no rate at all, the proxy would hold too little in flight.
            case OPEN_LINK -> overLink(workload, plaintext, 30, 100_000 * MEGABIT);
            default -> compare(workload, plaintext, plaintext.port());
        };
    }

    private Comparison overLink(Workload workload, Replayer server, int roundTripMillis, long bytesASecond)
            throws IOException {
        try (FaultProxy proxy = FaultProxy.to(server.port())
                .delay(Duration.ofMillis(roundTripMillis).dividedBy(2))
                .rate(bytesASecond)) {
            return compare(workload, server, proxy.port());
        }
    }

    private Comparison compare(Workload workload, Replayer server, int port) throws IOException {
        String url = "jdbc:arrow-flight-sql://127.0.0.1:" + port + "/?"
                + (workload.setting() == Setting.TLS ? "disableCertificateVerification=true" : "useEncryption=false");
        String cache = workload.setting() == Setting.CACHED ? "&statementCacheSize=16" : "";
        try (Contender ours = jdbc("Jetbridge", workload, divisor, url + cache);
                Contender baseline = baseline(workload, url, port);
                Contender limit = workload.hasLimit() ? bare(workload, port) : null) {
            List<Contender> sides = new ArrayList<>(List.of(ours, baseline));
            Stream.ofNullable(limit).forEach(sides::add);
            warmUp(sides, server, warmUpTime(workload));
            for (int round = 0; round < rounds; round++) {
                for (Contender side : sides) {
                    side.rounds.add(side.run(server));
                }
                Collections.rotate(sides, 1);
            }
            return new Comparison(ours, baseline, Optional.ofNullable(limit), notes(ours, baseline));
        }
    }

    /** Each side runs until it has had the time, in turns so that none meets a colder server. */
    private static void warmUp(List<Contender> sides, Replayer server, Duration time) throws IOException {
        long[] spent = new long[sides.size()];
        server.warmUp(sides.get(0).workload);
        // The first round is mostly class loading, and does not count.
        for (Contender side : sides) {
            side.run(server);
        }
        for (int round = 0; round < MOST_WARM_UP_ROUNDS; round++) {
            for (int i = 0; i < spent.length; i++) {
                if (spent[i] < time.toNanos()) {
                    spent[i] += sides.get(i).run(server).wallNanos();
                }
            }
        }
    }

    // A request runs much code once, where a scan runs a little code often, so the JIT needs longer for it.
    private Duration warmUpTime(Workload workload) {
        long millis = switch (workload.task()) {
            case FIRST_ROW -> 0;
            case PLAIN_QUERIES, PREPARED_QUERIES -> workload.setting() == Setting.LATENCY ? 2000 : 20_000;
            default -> workload.data().columns().size() == 1 ? 1000 : 4000;
        };
        return Duration.ofMillis(millis / divisor);
    }

    private Contender baseline(Workload workload, String url, int port) throws IOException {
        return switch (workload.setting()) {
            case AGAINST_THE_LIMIT -> bare(workload, port);
            case AGAINST_SERIAL -> jdbc("Jetbridge, threadPoolSize=1", workload, divisor, url + "&threadPoolSize=1");
            case AGAINST_A_TENTH -> jdbc("Jetbridge, a tenth of the rows", workload, divisor * 10, url);
            case AGAINST_ADBC -> adbc(workload.divided(divisor), port);
            case PLAIN, TLS, LATENCY, LONG_LINK, FAST_LINK, OPEN_LINK, CACHED -> jdbc(PEER, workload, divisor, url);
        };
    }

    private Contender jdbc(String name, Workload full, int divideBy, String url) throws IOException {
        boolean peer = name.equals(PEER);
        Jvm jvm = Jvm.of(JdbcClient.class.getName(), peer ? peerJar : ourJar, scratch.resolve("classes"));
        if (peer) {
            jvm = jvm.flags("--add-opens=java.base/java.nio=ALL-UNNAMED");
        }
        Workload workload = full.divided(divideBy);
        long expected =
                workload.task() == Workload.Task.ARROW_STREAM ? workload.messages() : Checksum.expected(workload, peer);
        return new Contender(name, workload, command(jvm, full, divideBy, url), expected);
    }

    private Contender bare(Workload full, int port) throws IOException {
        Workload workload = full.divided(divisor);
        List<String> command = command(Jvm.of(BareClient.class), full, divisor, Integer.toString(port));
        return new Contender("bare gRPC", workload, command, BareClient.expected(workload));
    }

    private Contender adbc(Workload workload, int port) throws IOException {
        List<String> command = Adbc.client(scratch, target.resolveSibling("adbc_client.py"), port, workload.scan());
        return new Contender(Adbc.NAME, workload, command, workload.size());
    }

    private static List<String> command(Jvm jvm, Workload workload, int divideBy, String address) {
        // Otherwise the side that allocates less is still paying for first touches of its heap when the rounds count.
        return jvm.flags(CLIENT_FLAGS.toArray(String[]::new))
                .flags(workload.task() == Workload.Task.FIRST_ROW ? "-XX:-AlwaysPreTouch" : PRE_TOUCH)
                .command(workload.name(), Integer.toString(divideBy), address);
    }

    private static List<String> notes(Contender ours, Contender baseline) throws IOException {
        if (ours.workload.data().columns().contains(Column.DICTIONARY)) {
            return List.of("Apache's driver returns the dictionary's indices, not its text."
                    + " Each driver is checked against the checksum of what it returns.");
        }
        if (ours.workload.setting() == Setting.AGAINST_A_TENTH) {
            return List.of(String.format(
                    Locale.ROOT,
                    "1.00x means that time is in proportion to rows."
                            + " Peak live heap: %.1f MB at %,d rows and %.1f MB at %,d rows.",
                    baseline.peakLiveHeap() / 1e6,
                    baseline.workload.size(),
                    ours.peakLiveHeap() / 1e6,
                    ours.workload.size()));
        }
        return List.of();
    }

    // A driver's JVM sees its jar and this package, and none of the tests' libraries or resources.
    private void copyWorkloadClasses() throws IOException {
        String directory = Harness.class.getPackageName().replace('.', '/');
        Path copy = Files.createDirectories(scratch.resolve("classes").resolve(directory));
        try (DirectoryStream<Path> classes =
                Files.newDirectoryStream(Jvm.testClasses().resolve(directory))) {
            for (Path file : classes) {
                Files.copy(file, copy.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    private static Path only(Path directory, String glob) throws IOException {
        List<Path> found = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(directory, glob)) {
            files.forEach(found::add);
        }
        if (found.size() != 1) {
            throw new IOException("Expected one " + glob + " in " + directory.normalize() + ", found " + found);
        }
        return found.get(0);
    }
}
