package dev.jetbridge.it.bench;

import static dev.jetbridge.it.bench.Column.DATE;
import static dev.jetbridge.it.bench.Column.DECIMAL;
import static dev.jetbridge.it.bench.Column.FLOAT64;
import static dev.jetbridge.it.bench.Column.INT32;
import static dev.jetbridge.it.bench.Column.INT64;
import static dev.jetbridge.it.bench.Column.TEXT;
import static dev.jetbridge.it.bench.Column.TIMESTAMP;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * An endless table whose values come from a formula.
 *
 * @param period the rows repeat after this many, so that the server can hold every batch ready
 * @param endpoints how many parts a result has
 * @param batchMillis how long each batch is in coming
 */
record Dataset(List<Column> columns, int batchRows, int period, int nullPercent, int endpoints, int batchMillis) {
    private static final List<Column> SEVEN_TYPES = List.of(INT64, INT32, DECIMAL, FLOAT64, TEXT, DATE, TIMESTAMP);
    private static final int BATCH_ROWS = 65_536;
    private static final int PERIOD = 65_536;

    static final Dataset SEVEN = of(SEVEN_TYPES);
    static final Dataset NULLS = new Dataset(SEVEN_TYPES, BATCH_ROWS, PERIOD, 10, 1, 0);
    static final Dataset MEDIUM_BATCHES = new Dataset(SEVEN_TYPES, 16_384, PERIOD, 0, 1, 0);
    static final Dataset SMALL_BATCHES = new Dataset(SEVEN_TYPES, 1024, PERIOD, 0, 1, 0);
    static final Dataset SINGLE_ROWS = new Dataset(SEVEN_TYPES, 1, 256, 0, 1, 0);
    static final Dataset SLOW = new Dataset(SEVEN_TYPES, 1024, PERIOD, 0, 8, 25);
    /** Each endpoint has the same rows, since Apache's driver does not keep their order. */
    static final Dataset MANY_ENDPOINTS = new Dataset(SEVEN_TYPES, 16, 16, 0, 1000, 0);

    static final Dataset WIDE = new Dataset(cycle(200), 1024, 2048, 0, 1, 0);
    static final Dataset WIDEST = new Dataset(cycle(20_000), 1, 1, 0, 1, 0);

    static Dataset of(List<Column> columns) {
        return new Dataset(columns, BATCH_ROWS, PERIOD, 0, 1, 0);
    }

    private static List<Column> cycle(int width) {
        return IntStream.range(0, width).mapToObj(i -> SEVEN_TYPES.get(i % 7)).toList();
    }

    String label(int column) {
        return columns.get(column).label() + "_" + column;
    }

    List<List<Object>> rows(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(row -> IntStream.range(0, columns.size())
                        .mapToObj(column -> stored(row, column))
                        .toList())
                .toList();
    }

    /** The value as Arrow stores it, or null. */
    Object stored(int row, int column) {
        SplittableRandom random = new SplittableRandom((long) (row % period) * columns.size() + column);
        return random.nextInt(100) < nullPercent ? null : columns.get(column).stored(random.nextLong() >>> 1);
    }
}
