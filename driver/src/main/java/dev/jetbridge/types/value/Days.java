package dev.jetbridge.types.value;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/**
 * Days as dates and as text. A column holds few different days, and both values are immutable, so those of 1960 to 2049
 * are made once. That takes 3 MB at most. Threads may race to fill an entry, with equal values.
 */
public final class Days {
    private static final int FIRST = -3653;
    private static final int COUNT = 1 << 15;
    private static final @Nullable LocalDate[] DATES = new LocalDate[COUNT];
    private static final @Nullable String[] TEXTS = new String[COUNT];

    private Days() {}

    public static LocalDate date(long epochDay) {
        LocalDate date = isKept(epochDay) ? DATES[(int) epochDay - FIRST] : null;
        return date != null ? date : keep(DATES, epochDay, LocalDate.ofEpochDay(epochDay));
    }

    public static String text(long epochDay, TextBuffer buffer) {
        String text = isKept(epochDay) ? TEXTS[(int) epochDay - FIRST] : null;
        return text != null ? text : keep(TEXTS, epochDay, buffer.date(epochDay).take());
    }

    public static LocalDateTime dateTime(long wallSeconds, int nanos) {
        long day = Math.floorDiv(wallSeconds, WallClock.DAY_SECONDS);
        long secondOfDay = wallSeconds - day * WallClock.DAY_SECONDS;
        return LocalDateTime.of(date(day), LocalTime.ofNanoOfDay(secondOfDay * 1_000_000_000 + nanos));
    }

    private static boolean isKept(long epochDay) {
        return epochDay >= FIRST && epochDay < FIRST + COUNT;
    }

    private static <T> T keep(@Nullable T[] values, long epochDay, T value) {
        if (isKept(epochDay)) {
            values[(int) epochDay - FIRST] = value;
        }
        return value;
    }
}
