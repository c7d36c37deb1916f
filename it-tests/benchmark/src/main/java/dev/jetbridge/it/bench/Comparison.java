package dev.jetbridge.it.bench;

import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The outcome of one workload. Figures are for each row or request, and a ratio is taken within each round, so that a
 * slow minute on the machine falls on both sides of it.
 */
record Comparison(Contender ours, Contender baseline, Optional<Contender> limit, List<String> notes) {
    Workload workload() {
        return ours.workload;
    }

    Spread speedUp(ToLongFunction<Round> cost) {
        return ratio(baseline, ours, cost);
    }

    /** What a driver that cost nothing would reach, as a multiple of the baseline's speed. */
    Optional<Spread> speedOfLimit() {
        return limit.map(bare -> ratio(baseline, bare, Round::wallNanos));
    }

    static double median(Contender contender, ToLongFunction<Round> cost) {
        return Spread.of(contender.rounds.stream().mapToLong(cost).asDoubleStream())
                .median();
    }

    private static Spread ratio(Contender over, Contender under, ToLongFunction<Round> cost) {
        return Spread.of(IntStream.range(0, over.rounds.size())
                .mapToDouble(round -> each(over, round, cost) / each(under, round, cost)));
    }

    private static double each(Contender contender, int round, ToLongFunction<Round> cost) {
        return (double) cost.applyAsLong(contender.rounds.get(round)) / contender.workload.size();
    }
}
