package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.assertServes;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.pause;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.e2b.local.PlanLimits;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FullPlanTest extends OnShortLimits {
    @Test
    void buildsPastThePlansLimitsWaitSayWhyAndAllEnd() {
        try (App first = stack.newApp("queue");
                App second = stack.newApp("queue");
                App third = stack.newApp("queue")) {
            List<App> apps = List.of(first, second, third);
            script.limits(PlanLimits.HOBBY.withCreatesPerSecond(0));
            apps.forEach(app -> app.submit(Map.of("files", App.files(Life.source("one")))));
            apps.forEach(app -> awaitReason(app, "rate of new sandboxes"));
            script.limits(PlanLimits.PRO.withConcurrentSandboxes(0));
            apps.forEach(app -> awaitReason(app, "concurrent sandboxes"));

            script.limits(PlanLimits.HOBBY.withConcurrentSandboxes(2));

            apps.forEach(app -> assertStatus(app.verdict(1), "ready"));
            assertThat(apps).extracting(App::state).contains("paused");
        }
    }

    @Test
    @Tag("full")
    void theProjectThatWasIdleLongestIsPausedToMakeRoom() {
        try (App asleep = live(stack, "asleep");
                App visited = live(stack, "visited");
                App idle = live(stack, "idle")) {
            pause(asleep);
            assertServes(visited, "one");
            soon().until(() -> visited.stored().activeAt().isAfter(idle.stored().activeAt()));
            script.limits(PlanLimits.PRO.withConcurrentSandboxes(2));

            assertServes(asleep, "one");

            assertThat(asleep.notices()).containsOnly("WAITING_FOR_PLAN");
            assertThat(idle.notices()).containsExactly("PAUSED_TO_MAKE_ROOM");
            assertThat(visited.state()).isEqualTo("running");

            soon().until(idle::state, "paused"::equals);
            script.limits(PlanLimits.PRO.withConcurrentSandboxes(0));
            Reply.to(idle.request("POST", "/resume", null));
            soon().until(() -> idle.notices().contains("WAITING_FOR_PLAN"));
            idle.call("DELETE", "", null);
            soon().until(idle::sandboxes, List::isEmpty);
        }
    }

    private static void awaitReason(App app, String reason) {
        soon().untilAsserted(() -> assertThat(Life.step(Life.buildNow(app, 1), "create_sandbox")
                        .path("reason")
                        .asString())
                .contains(reason));
    }
}
