package dev.pawl.bench.report;

import dev.pawl.bench.Network;
import dev.pawl.bench.Scenario;
import java.util.List;

/**
 * Every sample of one timing.
 *
 * @param subject the app or the call
 * @param variant the contender or the size
 */
record Series(Network network, Scenario scenario, String subject, String variant, List<Sample> samples) {
    Spread spread() {
        return Spread.of(samples.stream().mapToDouble(Sample::millis));
    }
}
