package dev.jetbridge.it.bench;

import static dev.jetbridge.it.bench.Column.FLOAT64;
import static dev.jetbridge.it.bench.Column.INT32;
import static dev.jetbridge.it.bench.Column.INT64;
import static dev.jetbridge.it.bench.Column.TEXT;
import static dev.jetbridge.it.bench.Dataset.SEVEN;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * One line of the benchmark.
 *
 * @param size the rows, or the one-row requests, in a round
 * @param hasLimit whether {@link BareClient} runs beside the two sides
 */
record Workload(String name, String title, Task task, Dataset data, int size, Setting setting, boolean hasLimit) {
    enum Task {
        NEXT_ONLY,
        TYPED_GETTERS,
        BY_LABEL,
        GET_OBJECT,
        GET_STRING,
        JAVA_TIME,
        WITH_CALENDAR,
        ARROW_STREAM,
        PLAIN_QUERIES,
        PREPARED_QUERIES,
        BATCH_INSERT,
        FIRST_ROW;

        boolean isScan() {
            return switch (this) {
                case PLAIN_QUERIES, PREPARED_QUERIES, BATCH_INSERT, FIRST_ROW -> false;
                default -> true;
            };
        }
    }

    enum Setting {
        PLAIN,
        TLS,
        /** Each round trip takes 5 ms more. */
        LATENCY,
        /** Each round trip takes 100 ms more, and each direction carries 100 Mbit/s. */
        LONG_LINK,
        /** Each round trip takes 30 ms more, and each direction carries 1 Gbit/s. */
        FAST_LINK,
        /** Each round trip takes 30 ms more, at whatever rate the machine reaches. */
        OPEN_LINK,
        /** Our statement cache is on. */
        CACHED,
        /** The baseline is ADBC's driver. */
        AGAINST_ADBC,
        /** The baseline is our own driver, reading one endpoint at a time. */
        AGAINST_SERIAL,
        /** The baseline is our own driver, reading a tenth of the rows. */
        AGAINST_A_TENTH,
        /** The baseline is bare gRPC. */
        AGAINST_THE_LIMIT
    }

    private static final int SCAN = 1 << 20;

    static final List<Workload> ALL = all();

    static Workload named(String name) {
        return ALL.stream()
                .filter(workload -> workload.name.equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No workload " + name + ". Choose from "
                        + ALL.stream().map(Workload::name).toList()));
    }

    /** A fraction of the work, in whole batches for each endpoint. */
    Workload divided(int divisor) {
        int step = task.isScan() ? data.batchRows() * data.endpoints() : 1;
        return new Workload(name, title, task, data, Math.max(1, size / divisor / step) * step, setting, hasLimit);
    }

    /** Of a scan: the schema and the batches. */
    long messages() {
        return 1L + size / data.batchRows();
    }

    String scan() {
        return "SELECT * FROM \"" + name + "\" LIMIT " + size;
    }

    String lookUp(String id) {
        return "SELECT * FROM \"" + name + "\" WHERE id = " + id;
    }

    String insert() {
        return "INSERT INTO \"" + name + "\" VALUES ("
                + String.join(", ", Collections.nCopies(data.columns().size(), "?")) + ")";
    }

    private Workload withLimit() {
        return new Workload(name, title, task, data, size, setting, true);
    }

    private Workload with(Setting other) {
        return new Workload(name, title, task, data, size, other, hasLimit);
    }

    private static Workload of(String name, String title, Task task, Dataset data, int size) {
        return new Workload(name, title, task, data, size, Setting.PLAIN, false);
    }

    private static Workload typed(String name, String title, Dataset data, int rows) {
        return of(name, title, Task.TYPED_GETTERS, data, rows);
    }

    private static List<Workload> all() {
        List<Workload> all = new ArrayList<>(List.of(
                typed("scan", "Seven-column scan, typed getters", SEVEN, 2 * SCAN)
                        .withLimit(),
                of("next", "The scan with only next()", Task.NEXT_ONLY, SEVEN, 8 * SCAN)
                        .withLimit(),
                of("next-medium", "The same in 16,384-row batches", Task.NEXT_ONLY, Dataset.MEDIUM_BATCHES, 8 * SCAN),
                of("label", "The scan by label", Task.BY_LABEL, SEVEN, SCAN),
                of("object", "The scan with getObject", Task.GET_OBJECT, SEVEN, SCAN),
                of("java-time", "The scan with getObject and a class", Task.JAVA_TIME, SEVEN, 2 * SCAN)
                        .withLimit(),
                of("calendar", "The scan with a Calendar", Task.WITH_CALENDAR, SEVEN, SCAN),
                typed("nulls", "The scan with 10% nulls", Dataset.NULLS, SCAN),
                typed("small-batches", "The scan in 1,024-row batches", Dataset.SMALL_BATCHES, SCAN),
                of("string", "The scan with getString", Task.GET_STRING, SEVEN, SCAN)
                        .withLimit(),
                typed("tls", "The scan over TLS", SEVEN, SCAN).with(Setting.TLS)));
        for (Column column : Column.values()) {
            all.add(typed(column.label(), "One column: " + column.label(), Dataset.of(List.of(column)), 2 * SCAN));
        }
        Dataset inserted = Dataset.of(List.of(INT64, INT32, FLOAT64, TEXT));
        all.addAll(List.of(
                typed("wide", "200 columns", Dataset.WIDE, SCAN / 32),
                of("labels", "20,000 columns by label", Task.BY_LABEL, Dataset.WIDEST, 1),
                of("fast-link", "140 MB at 30 ms and 1 Gbit/s", Task.NEXT_ONLY, SEVEN, 2 * SCAN)
                        .with(Setting.FAST_LINK)
                        .withLimit(),
                of("open-link", "140 MB at 30 ms, with no limit on the rate", Task.NEXT_ONLY, SEVEN, 2 * SCAN)
                        .with(Setting.OPEN_LINK)
                        .withLimit(),
                typed("long-link", "The scan at 100 ms and 100 Mbit/s", SEVEN, SCAN / 2)
                        .with(Setting.LONG_LINK),
                typed("many-endpoints", "1,000 small endpoints on that link", Dataset.MANY_ENDPOINTS, 16_000)
                        .with(Setting.LONG_LINK),
                of("query", "A one-row plain query", Task.PLAIN_QUERIES, Dataset.SINGLE_ROWS, 1000)
                        .withLimit(),
                of("prepared", "Prepare, bind, execute, close", Task.PREPARED_QUERIES, Dataset.SINGLE_ROWS, 1000)
                        .withLimit(),
                of("cached", "The same with the statement cache", Task.PREPARED_QUERIES, Dataset.SINGLE_ROWS, 1000)
                        .with(Setting.CACHED),
                of("latency", "No cache, and 5 ms added to each call", Task.PREPARED_QUERIES, Dataset.SINGLE_ROWS, 25)
                        .with(Setting.LATENCY),
                of("batch", "executeBatch", Task.BATCH_INSERT, inserted, 100_000)
                        .withLimit(),
                of("startup", "JVM start to first row", Task.FIRST_ROW, Dataset.SINGLE_ROWS, 1)
                        .withLimit(),
                typed("endpoints", "Eight slow endpoints", Dataset.SLOW, 32 * 1024)
                        .with(Setting.AGAINST_SERIAL),
                of("receive", "Receiving, with only next()", Task.NEXT_ONLY, SEVEN, 8 * SCAN)
                        .with(Setting.AGAINST_ADBC),
                of("arrow", "The scan as an Arrow stream", Task.ARROW_STREAM, SEVEN, 8 * SCAN)
                        .with(Setting.AGAINST_THE_LIMIT),
                typed("growth", "The scan at ten times the rows", SEVEN, 10 * SCAN)
                        .with(Setting.AGAINST_A_TENTH)));
        return List.copyOf(all);
    }
}
