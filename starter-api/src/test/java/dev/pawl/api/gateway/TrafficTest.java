package dev.pawl.api.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.core.memory.Budget;
import dev.pawl.domain.project.ProjectRef;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrafficTest {
    @Test
    void aFloodIsRefusedAtOnceAndAnotherPreviewIsServed(@TempDir Path folder) {
        try (Rig rig = new Rig(folder, WaitLimits.DEFAULT, 6)) {
            String flooded = rig.url(rig.serving());
            List<Rig.Reply> replies =
                    Stream.generate(() -> rig.get(flooded)).limit(10).toList();

            assertThat(replies.subList(0, 3)).allMatch(reply -> reply.status() == 200);
            assertThat(replies.getLast().status()).isEqualTo(429);
            assertThat(replies.getLast().headers().get("Retry-After")).isEqualTo("2");
            assertThat(rig.get(rig.url(rig.serving())).status()).isEqualTo(200);
        }
    }

    @Test
    void aTenantsPreviewsShareOneRate() {
        Traffic traffic = new Traffic(new GatewaySettings("127.0.0.1", 0, "localhost", "http", null, 4, 4), 1 << 30);

        assertThat(Stream.of("a", "b", "c")
                        .filter(id ->
                                traffic.admit(new ProjectRef(id, "one", id)).isPresent()))
                .containsExactly("a", "b");
        assertThat(traffic.admit(new ProjectRef("d", "two", "d"))).isPresent();
    }

    @Test
    void openRequestsLeaveRoomForOtherPreviewsAndTenants() {
        Traffic traffic =
                new Traffic(new GatewaySettings("127.0.0.1", 0, "localhost", "http", null, 1000, 1000), 2 << 20);
        List<Budget.Hold> first = fill(traffic, "a", "one");

        assertThat(first).hasSize(4);
        assertThat(fill(traffic, "b", "one")).hasSize(2);
        assertThat(fill(traffic, "c", "two")).hasSize(2);
        first.forEach(Budget.Hold::close);
        assertThat(fill(traffic, "b", "one")).hasSize(2);
    }

    private static List<Budget.Hold> fill(Traffic traffic, String project, String tenant) {
        return IntStream.range(0, 10)
                .boxed()
                .flatMap(_ -> traffic.admit(new ProjectRef(project, tenant, project)).stream())
                .toList();
    }
}
