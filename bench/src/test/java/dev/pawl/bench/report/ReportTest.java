package dev.pawl.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pawl.bench.Network;
import dev.pawl.bench.Scenario;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ReportTest {
    private final Results results = new Results((changed, line) -> {});

    @Test
    void theMedianIsTheMiddleValueOrTheMeanOfTwo() {
        assertThat(Spread.of(DoubleStream.of(900, 1, 5))).isEqualTo(new Spread(5, 1, 900, 3));
        assertThat(Spread.of(DoubleStream.of(8, 2, 100, 4))).isEqualTo(new Spread(6, 2, 100, 4));
        assertThat(Spread.of(DoubleStream.of(7))).isEqualTo(new Spread(7, 7, 7, 1));
    }

    @Test
    void eachAppIsHeldAgainstTheBakedTemplateAndTheFloor() {
        add(Scenario.SEEN, "vite", "pawl", 1000);
        add(Scenario.SEEN, "vite", "baked", 2000);
        add(Scenario.SEEN, "vite", "floor", 749);
        add(Scenario.SEEN, "vite" + Results.VERDICT, "pawl", 4000);
        add(Scenario.SEEN, "vite" + Results.VERDICT, "baked", 4400);
        add(Scenario.SEEN, "next", "pawl", 2000);
        add(Scenario.SEEN, "next", "baked", 3000);

        assertThat(Targets.judge(results))
                .extracting(Targets.Outcome::measured, Targets.Outcome::met)
                .containsExactly(
                        tuple("2.00x", true), tuple("1.50x", false), tuple("251 ms", false), tuple("1.10x", true));
    }

    @Test
    void anEditIsHeldAgainstABareWriteAndABrokenOneAgainstIt() {
        add(Scenario.EDIT, "vite", "pawl", 500);
        add(Scenario.EDIT, "vite", "bun", 400);
        add(Scenario.BROKEN, "vite", "pawl", 1300);

        assertThat(Targets.judge(results))
                .extracting(Targets.Outcome::measured, Targets.Outcome::met)
                .containsExactly(tuple("100 ms", true), tuple("2.60x", false));
    }

    @Test
    void neitherASimulatedFirstBuildNorHalfAComparisonMeetsATarget() {
        add(Scenario.COLD, "vite", "pawl", 1000);
        results.add(Network.SIMULATED, Scenario.COLD, "vite", "pawl", new Sample(1000, Map.of()));
        results.add(Network.SIMULATED, Scenario.COLD, "vite", "bun", new Sample(9000, Map.of()));

        assertThat(Targets.judge(results)).isEmpty();
        assertThat(Report.markdown(results))
                .contains("## Simulation of the cloud", "9.00x")
                .doesNotContain("NaN", "## Targets");
    }

    @Test
    void theReportsHoldSpreadRatioAndTheTimeOutsideSteps() {
        for (double millis : new double[] {300, 100, 200}) {
            results.add(
                    Network.LOCAL, Scenario.EDIT, "vite", "pawl", new Sample(millis, Map.of("preview", millis - 30)));
        }
        add(Scenario.EDIT, "vite", "bun", 150);

        assertThat(Report.markdown(results).lines())
                .contains(
                        "| Edit, to verdict | vite | 200 ms (100 ms to 300 ms, n=3) |  |  | 150 ms (150 ms to 150 ms, n=1): 0.75x |  |",
                        "| Edit, to verdict | vite | 170 ms | 30 ms |",
                        "| Edit, to verdict: vite | within 100 ms of bun | 50 ms | met |");
        JsonNode json = JsonMapper.shared().readTree(Report.json(results));
        assertThat(json.at("/timings/0/millis/median").asDouble()).isEqualTo(200);
        assertThat(json.at("/timings/0/samples/1/steps/preview").asDouble()).isEqualTo(70);
        assertThat(json.at("/targets/0/met").asBoolean()).isTrue();
    }

    private void add(Scenario scenario, String app, String contender, double millis) {
        results.add(Network.LOCAL, scenario, app, contender, new Sample(millis, Map.of()));
    }
}
