package dev.jetbridge.types;

import dev.jetbridge.ipc.Column;
import dev.jetbridge.ipc.ColumnBuilder;
import dev.jetbridge.ipc.Field;
import dev.jetbridge.ipc.FixedColumn;
import dev.jetbridge.types.value.Days;
import dev.jetbridge.types.value.Refusals;
import dev.jetbridge.types.value.Temporals;
import dev.jetbridge.types.value.TextBuffer;
import dev.jetbridge.types.value.WallClock;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Dates, counted in days or in milliseconds. */
final class DateCodec extends Codec {
    private final boolean inDays;

    DateCodec(Field field, int bits) {
        super(field);
        this.inDays = bits == 32;
    }

    @Override
    Shape shape(boolean zonedAsTimestamp) {
        return Shape.of(Types.DATE, "DATE", Date.class, 10, 0);
    }

    @Override
    ColumnReader reader(Owner owner, Column column) {
        FixedColumn values = (FixedColumn) column;
        TextBuffer text = new TextBuffer();
        return new ColumnReader(owner, column) {
            private long day(int row) {
                return inDays ? values.getInt(row) : Math.floorDiv(values.getLong(row), WallClock.DAY_MILLIS);
            }

            @Override
            Object value(int row) {
                return Days.date(day(row));
            }

            /** Even 64 bits of milliseconds stay within its range. */
            @Override
            LocalDate getLocalDate(int row) {
                return Days.date(day(row));
            }

            @Override
            public Date getDate(int row, @Nullable Calendar calendar) throws SQLException {
                try {
                    return new Date(clock(calendar).toMillis(day(row), 0));
                } catch (DateTimeException | ArithmeticException e) {
                    throw named(e);
                }
            }

            @Override
            public Object getObject(int row) throws SQLException {
                return getDate(row, null);
            }

            @Override
            public String getString(int row) {
                return Days.text(day(row), text);
            }
        };
    }

    @Override
    void write(ColumnBuilder column, Object value) throws SQLException {
        LocalDateTime moment = Temporals.toDateTime(value, "DATE");
        if (moment.toLocalTime().toNanoOfDay() != 0) {
            throw Refusals.wouldLose("a time of day", "DATE");
        }
        long day = Temporals.toDate(value).toEpochDay();
        column.appendLong(inDays ? Math.toIntExact(day) : Math.multiplyExact(day, WallClock.DAY_MILLIS));
    }

    @Override
    boolean keeps(Object value) throws SQLException {
        boolean elsewhere = Temporals.parsed(value) instanceof OffsetDateTime instant
                && !instant.getOffset().equals(ZoneOffset.UTC);
        return !elsewhere && super.keeps(value);
    }
}
