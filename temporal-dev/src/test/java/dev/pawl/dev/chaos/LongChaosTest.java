package dev.pawl.dev.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.chaos.Saboteur.Aim;
import dev.pawl.dev.chaos.Saboteur.Blow;
import dev.pawl.domain.build.Step;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("full")
class LongChaosTest {
    @Test
    @Timeout(value = 3, unit = TimeUnit.HOURS)
    void everyBlowInEveryStepBreaksNoPromise() throws IOException {
        List<Aim> aims = Stream.of(Blow.values())
                .flatMap(blow -> Stream.of(Step.Name.values()).map(step -> new Aim(blow, step)))
                .toList();
        try (Cluster cluster = new Cluster("long-chaos")) {
            cluster.awaitReady();
            Chaos chaos = new Chaos(cluster, 3, Duration.ofSeconds(10));

            chaos.run(aims, Integer.getInteger("chaos.builds", 200));

            assertThat(chaos.fromSpares).isPositive();
            assertThat(chaos.delaysAfter(Blow.KILL_WORKER))
                    .allMatch(delay -> delay.compareTo(Duration.ofSeconds(10)) <= 0);
        }
    }
}
