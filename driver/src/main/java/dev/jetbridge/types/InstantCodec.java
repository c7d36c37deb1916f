package dev.jetbridge.types;

import dev.jetbridge.ipc.Column;
import dev.jetbridge.ipc.ColumnBuilder;
import dev.jetbridge.ipc.Field;
import dev.jetbridge.ipc.FixedColumn;
import dev.jetbridge.ipc.TimeUnit;
import dev.jetbridge.types.value.Days;
import dev.jetbridge.types.value.Temporals;
import dev.jetbridge.types.value.TextBuffer;
import dev.jetbridge.types.value.WallClock;
import dev.jetbridge.types.value.Zones;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/** Timestamps with a zone: instants, shown in that zone. */
final class InstantCodec extends Codec {
    private final TimeUnit unit;
    private final ZoneId zone;

    InstantCodec(Field field, TimeUnit unit, String zone) {
        super(field);
        this.unit = unit;
        this.zone = Zones.resolve(zone);
    }

    @Override
    Shape shape(boolean zonedAsTimestamp) {
        return zonedAsTimestamp
                ? TimestampCodec.shape(unit)
                : Shape.of(
                        Types.TIMESTAMP_WITH_TIMEZONE,
                        "TIMESTAMP WITH TIME ZONE",
                        OffsetDateTime.class,
                        Shape.withFraction(25, unit.digits()),
                        unit.digits());
    }

    @Override
    ColumnReader reader(Owner owner, Column column) {
        FixedColumn values = (FixedColumn) column;
        TextBuffer text = new TextBuffer();
        boolean asTimestamp = owner.presenter().zonedAsTimestamp();
        return new ColumnReader(owner, column) {
            @Override
            Object value(int row) {
                long count = values.getLong(row);
                long seconds = unit.seconds(count);
                ZoneOffset offset = Zones.offsetAt(zone, seconds);
                return OffsetDateTime.of(Days.dateTime(seconds + offset.getTotalSeconds(), unit.nanos(count)), offset);
            }

            @Override
            public Timestamp getTimestamp(int row, @Nullable Calendar calendar) throws SQLException {
                long count = values.getLong(row);
                try {
                    return WallClock.timestampAt(unit.seconds(count), unit.nanos(count));
                } catch (ArithmeticException e) {
                    throw named(e);
                }
            }

            @Override
            public Object getObject(int row) throws SQLException {
                try {
                    return asTimestamp ? getTimestamp(row, null) : value(row);
                } catch (DateTimeException | ArithmeticException e) {
                    throw named(e);
                }
            }

            @Override
            public String getString(int row) {
                long count = values.getLong(row);
                long seconds = unit.seconds(count);
                return text.timestamp(seconds, unit.nanos(count), Zones.offsetAt(zone, seconds))
                        .take();
            }
        };
    }

    @Override
    void write(ColumnBuilder column, Object value) throws SQLException {
        Instant instant = Temporals.toOffsetDateTime(value, zone).toInstant();
        column.appendLong(TimestampCodec.count(unit, instant.getEpochSecond(), instant.getNano()));
    }

    @Override
    boolean keeps(Object value) throws SQLException {
        return Temporals.hasDate(value) && Temporals.fitsUnit(value, unit) && super.keeps(value);
    }
}
