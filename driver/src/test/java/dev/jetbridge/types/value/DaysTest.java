package dev.jetbridge.types.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class DaysTest {
    @Test
    void eachDayInAndAroundTheKeptYearsIsTheJdksBothTimes() {
        TextBuffer buffer = new TextBuffer();
        for (int pass = 0; pass < 2; pass++) {
            for (LocalDate date = LocalDate.of(1955, 1, 1); date.getYear() < 2055; date = date.plusDays(1)) {
                assertThat(Days.date(date.toEpochDay())).isEqualTo(date);
                assertThat(Days.text(date.toEpochDay(), buffer)).isEqualTo(date.toString());
            }
        }
    }

    @Test
    void aDayThatDiffersOnlyInItsHighBitsIsAnotherDay() {
        Days.date(1);
        assertThat(Days.date((1L << 32) + 1)).isEqualTo(LocalDate.ofEpochDay((1L << 32) + 1));
    }

    @Test
    void aWallClockIsTheJdks() {
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 10_000; i++) {
            long seconds = random.nextLong() >> random.nextInt(10, 64);
            int nanos = random.nextInt(1_000_000_000);
            assertThat(Days.dateTime(seconds, nanos))
                    .isEqualTo(LocalDateTime.ofEpochSecond(seconds, nanos, ZoneOffset.UTC));
        }
    }
}
