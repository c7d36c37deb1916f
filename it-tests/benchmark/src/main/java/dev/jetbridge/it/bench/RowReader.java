package dev.jetbridge.it.bench;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import java.util.stream.IntStream;

/** Reads a result with the getters of a workload. */
final class RowReader {
    private final Workload workload;
    private final Column[] columns;
    private final String[] labels;
    private final Class<?>[] classes;
    private final Calendar calendar;
    private final boolean nullable;

    // Each object is stored, or the JIT could prove it unused and never allocate it.
    private Object[] kept;

    RowReader(Workload workload) {
        Dataset data = workload.data();
        this.workload = workload;
        this.columns = data.columns().toArray(Column[]::new);
        this.labels = IntStream.range(0, columns.length).mapToObj(data::label).toArray(String[]::new);
        // The start-up workload must not pay for what it does not use.
        this.calendar = workload.task() == Workload.Task.WITH_CALENDAR
                ? new GregorianCalendar(TimeZone.getTimeZone(Column.CALENDAR_ZONE), Locale.ROOT)
                : null;
        this.classes = data.columns().stream()
                .limit(workload.task() == Workload.Task.JAVA_TIME ? columns.length : 0)
                .map(column -> column.javaTime(column.stored(0)).getClass())
                .toArray(Class<?>[]::new);
        this.nullable = data.nullPercent() > 0;
    }

    /** Adds every cell to the checksum. */
    long read(long start, ResultSet rows) throws SQLException {
        long sum = start;
        for (int row = 0; rows.next(); row++) {
            // A store into an old array would add the collector's write barrier to every cell.
            if (row % 1024 == 0) {
                kept = new Object[columns.length];
            }
            sum = row(sum, rows);
        }
        return sum;
    }

    private long row(long start, ResultSet rows) throws SQLException {
        long sum = start;
        for (int i = 0; i < columns.length; i++) {
            long cell = switch (workload.task()) {
                case BY_LABEL -> byLabel(rows, i, labels[i]);
                case GET_OBJECT -> keep(i, rows.getObject(i + 1));
                case GET_STRING -> keep(i, rows.getString(i + 1));
                case JAVA_TIME -> keep(i, rows.getObject(i + 1, classes[i]));
                case WITH_CALENDAR -> withCalendar(rows, i, i + 1);
                default -> byIndex(rows, i, i + 1);
            };
            sum = Checksum.add(sum, nullable && rows.wasNull() ? Checksum.NULL : cell);
        }
        return sum;
    }

    private long byIndex(ResultSet rows, int i, int index) throws SQLException {
        return switch (columns[i]) {
            case BOOLEAN -> Boolean.hashCode(rows.getBoolean(index));
            case INT32 -> rows.getInt(index);
            case INT64 -> rows.getLong(index);
            case FLOAT64 -> Double.doubleToRawLongBits(rows.getDouble(index));
            case DECIMAL -> keep(i, rows.getBigDecimal(index));
            case TEXT, DICTIONARY -> keep(i, rows.getString(index));
            case BINARY -> keep(i, rows.getBytes(index));
            case DATE -> keep(i, rows.getDate(index));
            case TIME -> keep(i, rows.getTime(index));
            case TIMESTAMP -> keep(i, rows.getTimestamp(index));
        };
    }

    private long withCalendar(ResultSet rows, int i, int index) throws SQLException {
        return switch (columns[i]) {
            case DATE -> keep(i, rows.getDate(index, calendar));
            case TIMESTAMP -> keep(i, rows.getTimestamp(index, calendar));
            default -> byIndex(rows, i, index);
        };
    }

    private long byLabel(ResultSet rows, int i, String label) throws SQLException {
        return switch (columns[i]) {
            case INT32 -> rows.getInt(label);
            case INT64 -> rows.getLong(label);
            case FLOAT64 -> Double.doubleToRawLongBits(rows.getDouble(label));
            case DECIMAL -> keep(i, rows.getBigDecimal(label));
            case TEXT -> keep(i, rows.getString(label));
            case DATE -> keep(i, rows.getDate(label));
            case TIMESTAMP -> keep(i, rows.getTimestamp(label));
            default -> throw new IllegalArgumentException("No workload reads " + columns[i] + " by label");
        };
    }

    private long keep(int column, Object value) {
        kept[column] = value;
        return Checksum.of(kept[column]);
    }
}
