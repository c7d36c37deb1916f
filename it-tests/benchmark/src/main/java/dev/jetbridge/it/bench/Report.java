package dev.jetbridge.it.bench;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** The benchmark's figures, as a Markdown table and as a chart. */
public final class Report {
    private static final String HEADING = """
            | Workload | Rows | Jetbridge, ms | Baseline, ms | Speed | CPU ratio | Limit | Heap bytes a row | Calls a request |
            |---|--:|--:|--:|--:|--:|--:|--:|--:|
            """;
    private static final String METHOD = """

            The baseline is %s unless a note says otherwise. Speed and CPU are the baseline's cost
            over Jetbridge's: the median of %d rounds, with the lowest and highest. The limit is the speed of bare gRPC making the same calls.
            Pairs are Jetbridge / baseline; allocation leaves out direct memory, where Apache's driver keeps its batches.
            Every round gave its expected checksum. %s %s, %s %s, %d cores, `%s`.
            """;

    private static final int BAR_START = 250;
    private static final int BAR_SPACE = 440;
    private static final int LINE = 22;

    /** A longer bar is cut off, or it would flatten all the others. Its label still gives the figure. */
    private static final double LONGEST_BAR = 10;

    private final List<Comparison> comparisons;
    private final String peer;
    private final int rounds;

    Report(List<Comparison> comparisons, String peer, int rounds) {
        this.comparisons = comparisons;
        this.peer = peer.replace(".jar", "");
        this.rounds = rounds;
    }

    public String markdown() {
        String method = format(
                METHOD,
                peer,
                rounds,
                System.getProperty("java.vm.name"),
                System.getProperty("java.version"),
                System.getProperty("os.name"),
                System.getProperty("os.arch"),
                Runtime.getRuntime().availableProcessors(),
                String.join(" ", Harness.CLIENT_FLAGS) + " " + Harness.PRE_TOUCH);
        String notes = comparisons.stream().map(Report::notes).collect(joining());
        return HEADING
                + comparisons.stream().map(Report::row).collect(joining())
                + method
                + (notes.isEmpty() ? "" : "\n" + notes);
    }

    /** A bar for each comparison with Apache's driver, whose speed is the dashed line. */
    public String svg() {
        List<Comparison> shown =
                comparisons.stream().filter(Report::isAgainstPeer).toList();
        double scale = BAR_SPACE / shown.stream().mapToDouble(Report::length).reduce(1, Math::max);
        int bottom = LINE * (shown.size() + 2);
        StringBuilder bars = new StringBuilder();
        for (int i = 0; i < shown.size(); i++) {
            bars.append(bar(shown.get(i), LINE * (i + 2), scale));
        }
        return format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="760" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="12" y="24" font-weight="bold">Speed against %s (dashed line)</text>
                %s<path d="M%.1f 38 V%d" stroke="black" stroke-dasharray="3"/>
                </svg>
                """, bottom + 10, peer, bars, BAR_START + scale, bottom);
    }

    private static String bar(Comparison comparison, int top, double scale) {
        double width = length(comparison) * scale;
        return format(
                """
                <g transform="translate(%d %d)"><text x="-8" y="12" text-anchor="end">%s</text>\
                <rect width="%.1f" height="16" fill="#3b82c4"/><text x="%.1f" y="12">%.1fx</text></g>
                """,
                BAR_START, top, comparison.workload().title(), width, Math.max(width, scale) + 6, speed(comparison));
    }

    private static double length(Comparison comparison) {
        return Math.min(speed(comparison), LONGEST_BAR);
    }

    private static String row(Comparison comparison) {
        Workload workload = comparison.workload();
        Workload.Task task = workload.task();
        boolean requests = task == Workload.Task.PLAIN_QUERIES || task == Workload.Task.PREPARED_QUERIES;
        List<String> cells = List.of(
                workload.title() + " (`" + workload.name() + "`)",
                format("%,d", workload.size()),
                millis(comparison.ours()),
                millis(comparison.baseline()),
                comparison.speedUp(Round::wallNanos).asRatio(),
                cpu(comparison),
                comparison
                        .speedOfLimit()
                        .map(speed -> format("%.2fx", speed.median()))
                        .orElse(""),
                task == Workload.Task.FIRST_ROW ? "" : pair(comparison, Report::allocated),
                requests ? pair(comparison, Report::calls) : "");
        return "| " + String.join(" | ", cells) + " |\n";
    }

    // The system counts a process's CPU time in ticks of 10 ms, so a short round may show none.
    private static String cpu(Comparison comparison) {
        Spread ratio = comparison.speedUp(Round::cpuNanos);
        return Double.isFinite(ratio.high()) && ratio.low() > 0 ? ratio.asRatio() : "too short";
    }

    private static String notes(Comparison comparison) {
        String baseline = isAgainstPeer(comparison) ? "" : "The baseline is " + comparison.baseline().name + ". ";
        String text = (baseline + String.join(" ", comparison.notes())).strip();
        return text.isEmpty() ? "" : "- `" + comparison.workload().name() + "`: " + text + "\n";
    }

    private static String pair(Comparison comparison, Function<Contender, String> figure) {
        return figure.apply(comparison.ours()) + " / " + figure.apply(comparison.baseline());
    }

    private static String millis(Contender side) {
        return format("%,.0f", Comparison.median(side, Round::wallNanos) / 1e6);
    }

    private static String allocated(Contender side) {
        return format("%,.0f", Comparison.median(side, Round::allocatedBytes) / side.workload.size());
    }

    private static String calls(Contender side) {
        return format("%.1f", (double) side.callsInLastRound / side.workload.size());
    }

    private static boolean isAgainstPeer(Comparison comparison) {
        return comparison.baseline().name.equals(Harness.PEER);
    }

    private static double speed(Comparison comparison) {
        return comparison.speedUp(Round::wallNanos).median();
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
