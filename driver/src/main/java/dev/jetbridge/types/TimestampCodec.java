package dev.jetbridge.types;

import static java.time.temporal.ChronoField.NANO_OF_SECOND;

import dev.jetbridge.error.SqlState;
import dev.jetbridge.ipc.Column;
import dev.jetbridge.ipc.ColumnBuilder;
import dev.jetbridge.ipc.Field;
import dev.jetbridge.ipc.FixedColumn;
import dev.jetbridge.ipc.TimeUnit;
import dev.jetbridge.types.value.Days;
import dev.jetbridge.types.value.Refusals;
import dev.jetbridge.types.value.Temporals;
import dev.jetbridge.types.value.TextBuffer;
import dev.jetbridge.types.value.Zones;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Timestamps without a zone: wall clocks, which no zone moves. */
final class TimestampCodec extends Codec {
    private final TimeUnit unit;

    /** The zone in which the stored numbers show the wall clock. It is null for UTC, which needs no arithmetic. */
    private final @Nullable ZoneId storedIn;

    /** @param zone null, except for the wall clocks that {@link ArrowJdbc} recognises */
    TimestampCodec(Field field, TimeUnit unit, @Nullable String zone) {
        super(field);
        this.unit = unit;
        ZoneId resolved = zone == null ? ZoneOffset.UTC : Zones.resolve(zone);
        this.storedIn = resolved.equals(ZoneOffset.UTC) ? null : resolved;
    }

    static Shape shape(TimeUnit unit) {
        return Shape.of(
                Types.TIMESTAMP, "TIMESTAMP", Timestamp.class, Shape.withFraction(19, unit.digits()), unit.digits());
    }

    static long count(TimeUnit unit, long seconds, int nanos) throws SQLException {
        try {
            return unit.count(seconds, nanos);
        } catch (ArithmeticException e) {
            throw unit != TimeUnit.NANOSECOND
                    ? Refusals.timeOutOfRange(e)
                    : SqlState.DATETIME_OUT_OF_RANGE.error("timestamps in nanoseconds reach only from 1677 to 2262."
                            + " To compare with one outside those years, truncate it to microseconds");
        }
    }

    @Override
    Shape shape(boolean zonedAsTimestamp) {
        return shape(unit);
    }

    @Override
    ColumnReader reader(Owner owner, Column column) {
        FixedColumn values = (FixedColumn) column;
        TextBuffer text = new TextBuffer();
        return new ColumnReader(owner, column) {
            @Override
            LocalDateTime value(int row) {
                long count = values.getLong(row);
                return Days.dateTime(wallSeconds(count), unit.nanos(count));
            }

            @Override
            LocalDateTime getLocalDateTime(int row) throws SQLException {
                try {
                    return value(row);
                } catch (DateTimeException e) {
                    throw named(e);
                }
            }

            @Override
            public Timestamp getTimestamp(int row, @Nullable Calendar calendar) throws SQLException {
                long count = values.getLong(row);
                try {
                    return clock(calendar).toTimestamp(wallSeconds(count), unit.nanos(count));
                } catch (DateTimeException | ArithmeticException e) {
                    throw named(e);
                }
            }

            @Override
            public Object getObject(int row) throws SQLException {
                return getTimestamp(row, null);
            }

            @Override
            public String getString(int row) {
                long count = values.getLong(row);
                return text.timestamp(wallSeconds(count), unit.nanos(count)).take();
            }
        };
    }

    private long wallSeconds(long count) {
        long seconds = unit.seconds(count);
        return storedIn == null
                ? seconds
                : seconds + Zones.offsetAt(storedIn, seconds).getTotalSeconds();
    }

    @Override
    void write(ColumnBuilder column, Object value) throws SQLException {
        Object time = Temporals.parsed(value);
        long seconds = time instanceof OffsetDateTime instant
                ? instant.toEpochSecond()
                : Temporals.toDateTime(time, "TIMESTAMP").toEpochSecond(ZoneOffset.UTC);
        if (storedIn != null) {
            seconds = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC)
                    .atZone(storedIn)
                    .toEpochSecond();
        }
        column.appendLong(
                count(unit, seconds, Temporals.toDateTime(time, "TIMESTAMP").get(NANO_OF_SECOND)));
    }

    @Override
    boolean keeps(Object value) throws SQLException {
        return Temporals.hasDate(value)
                && Temporals.fitsUnit(value, unit)
                && !Temporals.isTextWithOffset(value)
                && super.keeps(value);
    }
}
