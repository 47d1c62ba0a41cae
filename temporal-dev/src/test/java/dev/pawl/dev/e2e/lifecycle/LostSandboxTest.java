package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.assertServes;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.pause;
import static dev.pawl.dev.e2e.Life.sandboxId;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LostSandboxTest extends OnShortLimits {
    @Test
    void aCreateWhoseReplyIsLostWhileTheListingLagsEndsWithOneSandbox() {
        script.once(Operation.CREATE, Fault.dropReply()).listingLag(Duration.ofMinutes(1));
        try (App app = live(stack, "lost-reply")) {
            assertThat(stack.e2b().sandboxIds()).hasSizeGreaterThan(1);

            script.listingLag(Duration.ZERO);

            soon().until(stack.e2b()::sandboxIds, List.of(sandboxId(app))::equals);
            assertServes(app, "one");
        }
    }

    @Test
    void aSandboxThatIsDeletedAwakeOrAsleepIsRebuiltAtTheSameUrl() {
        try (App app = live(stack, "deleted")) {
            String url = app.previewUrl();

            e2b.kill(sandboxId(app));
            assertServes(app, "one");
            pause(app);
            e2b.kill(sandboxId(app));
            assertServes(app, "one");

            assertThat(app.previewUrl()).isEqualTo(url);
            assertThat(app.sandboxes()).containsExactly(sandboxId(app));
            assertThat(app.notices())
                    .containsExactly("SANDBOX_LOST", "SANDBOX_REBUILT", "SANDBOX_LOST", "SANDBOX_REBUILT");
        }
    }

    @Test
    void aResumeThatHandsBackAnOlderDiskIsRepaired() {
        try (App app = live(stack, "older")) {
            String sandbox = sandboxId(app);
            stack.e2b().rememberDisk(sandbox);
            assertStatus(app.build(Map.of("page.html", "<h1>two</h1>")), "ready");
            pause(app);
            script.once(Operation.RESUME, Fault.olderDisk());

            assertServes(app, "two");

            assertThat(app.notices()).containsExactly("SANDBOX_REPAIRED");
            assertThat(app.sandboxes()).containsExactly(sandbox);
        }
    }
}
