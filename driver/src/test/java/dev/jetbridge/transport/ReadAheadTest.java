package dev.jetbridge.transport;

import static dev.jetbridge.transport.Wire.endpoint;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetbridge.ipc.IpcMessage;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadAheadTest {
    private static final long MEGABYTE = 1 << 20;

    private final ReadAhead budget = new ReadAhead(16 * MEGABYTE);

    @Test
    void eachReaderTakesHalfOfWhatIsFreeButNeverStarves() {
        assertThat(Stream.generate(budget::forReader).limit(6).map(share -> share.bytes() / MEGABYTE))
                .containsExactly(8L, 4L, 2L, 1L, 1L, 1L);
    }

    @Test
    void fetchingAheadLeavesAQuarter() {
        budget.forReader();
        assertThat(Stream.generate(() -> budget.ahead(endpoint(), MEGABYTE)).takeWhile(Objects::nonNull))
                .hasSize(4);
        assertThat(budget.forReader().bytes()).isEqualTo(2 * MEGABYTE);
    }

    @Test
    void aReaderGrowsIntoWhatOthersGiveBack() {
        List<ReadAhead.Share> shares =
                Stream.generate(budget::forReader).limit(3).toList();
        ReadAhead.Share last = shares.get(2);
        assertThat(last.read(0)).isFalse();
        shares.get(0).close();
        shares.get(1).shrinkTo(2 * MEGABYTE - (8 << 10));
        assertThat(last.read(0)).isTrue();
        assertThat(last.bytes()).isEqualTo(7 * MEGABYTE);
    }

    @Test
    void aLongDownloadTakesWhatIsIdleButLeavesAQuarter() {
        ReadAhead.Share share = budget.forReader();
        assertThat(share.read(MEGABYTE)).isFalse();
        ReadAhead.Share ahead = budget.ahead(endpoint(), MEGABYTE);
        assertThat(share.read(2 * MEGABYTE)).isTrue();
        assertThat(share.bytes()).isEqualTo(11 * MEGABYTE);

        ahead.close();
        share.read(3 * MEGABYTE);
        assertThat(share.bytes()).isEqualTo(12 * MEGABYTE);
        assertThat(budget.forReader().bytes()).isEqualTo(2 * MEGABYTE);
    }

    @ParameterizedTest
    @CsvSource({"5, true", "13, false"})
    void oneBatchMayComeWhileAnotherIsReadUnlessItExceedsTheShare(int megabytes, boolean comes) {
        Inbox<IpcMessage> inbox = new Inbox<>(budget.forReader());
        IpcMessage batch = new IpcMessage(new byte[1], new byte[megabytes << 20]);
        inbox.add(batch);
        assertThat(inbox.claimRequest()).isFalse();
        inbox.take();
        assertThat(inbox.claimRequest()).isEqualTo(comes);

        inbox.add(batch);
        assertThat(inbox.claimRequest()).isFalse();
    }

    @Test
    void aDownloadOverHttpCountsAsAllThatItMayHold() {
        assertThat(Stream.generate(() -> budget.ahead(endpoint("https://a/b"), 0))
                        .takeWhile(Objects::nonNull))
                .hasSize(48);
    }

    @Test
    void aCallThatHasEndedTakesNothingAgain() {
        ReadAhead.Share share = budget.forReader();
        Inbox<String> inbox = new Inbox<>(share);
        inbox.noteEnd();
        inbox.expect();
        inbox.hurry();
        assertThat(share.bytes()).isLessThan(MEGABYTE);
    }

    @Test
    void aClosedShareTakesNothingAgain() {
        ReadAhead.Share share = budget.forReader();
        share.close();
        share.read(0);
        share.close();
        assertThat(budget.forReader().bytes()).isEqualTo(8 * MEGABYTE);
    }
}
