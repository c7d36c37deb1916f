package dev.jetbridge.it.bench;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.Meta;

/**
 * A result set that only makes each value's object, from arrays that are ready: it decodes, checks and formats nothing.
 * Avatica's class stands in for the methods that no workload calls.
 */
final class ReadyRows extends AvaticaResultSet {
    private static final long DAY_MICROS = TimeUnit.DAYS.toMicros(1);

    private final long[][] numbers;
    private final byte[][][] texts;
    /** By day since 1970. They are immutable, so each is made once. */
    private final LocalDate[] dates =
            IntStream.range(0, 1 << 15).mapToObj(LocalDate::ofEpochDay).toArray(LocalDate[]::new);

    private final int size;
    private final int period;
    private int read;
    private int row;

    ReadyRows(Workload workload) throws SQLException {
        super(
                null,
                null,
                new Meta.Signature(List.of(), "", List.of(), Map.of(), null, null),
                null,
                TimeZone.getDefault(),
                null);
        Dataset data = workload.data();
        size = workload.size();
        period = data.period();
        numbers = new long[data.columns().size()][period];
        texts = new byte[numbers.length][period][];
        for (int i = 0; i < numbers.length; i++) {
            Column column = data.columns().get(i);
            for (int at = 0; at < period; at++) {
                Object stored = data.stored(at, i);
                if (column == Column.TEXT || workload.task() == Workload.Task.GET_STRING) {
                    texts[i][at] = column.jdbc(stored).toString().getBytes(StandardCharsets.UTF_8);
                } else if (stored instanceof BigDecimal decimal) {
                    numbers[i][at] = decimal.unscaledValue().longValueExact();
                } else {
                    numbers[i][at] = stored instanceof Double real
                            ? Double.doubleToRawLongBits(real)
                            : ((Number) stored).longValue();
                }
            }
        }
    }

    @Override
    public void beforeFirst() {
        read = 0;
        row = -1;
    }

    @Override
    public boolean next() {
        row = row + 1 == period ? 0 : row + 1;
        return read++ < size;
    }

    @Override
    public long getLong(int column) {
        return numbers[column - 1][row];
    }

    @Override
    public int getInt(int column) {
        return (int) getLong(column);
    }

    @Override
    public double getDouble(int column) {
        return Double.longBitsToDouble(getLong(column));
    }

    @Override
    public BigDecimal getBigDecimal(int column) {
        return BigDecimal.valueOf(getLong(column), 2);
    }

    @Override
    public String getString(int column) {
        return new String(texts[column - 1][row], StandardCharsets.UTF_8);
    }

    @Override
    public Date getDate(int column) {
        return new Date(TimeUnit.DAYS.toMillis(getLong(column)));
    }

    @Override
    public Timestamp getTimestamp(int column) {
        Timestamp timestamp = new Timestamp(getLong(column) / 1_000_000 * 1000);
        timestamp.setNanos((int) (getLong(column) % 1_000_000) * 1000);
        return timestamp;
    }

    @Override
    public <T> T getObject(int column, Class<T> type) {
        return type.cast(
                type == LocalDate.class || type == LocalDateTime.class ? temporal(column, type) : other(column, type));
    }

    private Object temporal(int column, Class<?> type) {
        long number = getLong(column);
        return type == LocalDate.class
                ? dates[(int) number]
                : LocalDateTime.of(
                        dates[(int) (number / DAY_MICROS)], LocalTime.ofNanoOfDay(number % DAY_MICROS * 1000));
    }

    private Object other(int column, Class<?> type) {
        if (type == Long.class) {
            return getLong(column);
        } else if (type == Integer.class) {
            return getInt(column);
        } else if (type == Double.class) {
            return getDouble(column);
        }
        return type == String.class ? getString(column) : getBigDecimal(column);
    }
}
