package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertStatus;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Stack;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A sandbox whose script is another release's, as after an upgrade. The takeover's test has a real release. */
@Timeout(300)
class OtherReleaseTest {
    private static final String OUTDATE =
            "cd ~/.pawl && mv pawl-*.sh pawl-other.sh && ln -sf pawl-other.sh pawl.sh && echo $PWD/pawl-other.sh > booted";

    @Test
    void aBuildWhoseSandboxIsOutdatedInMidInstallGoesOnInIt() {
        try (App app = Life.live(Stack.shared(), "outdated")) {
            String sandbox = Life.sandboxId(app);

            assertStatus(
                    app.call("PATCH", "", Map.of("installCommand", "echo once >> ~/installs; " + OUTDATE))
                            .json()
                            .path("build"),
                    "ready");

            assertThat(Life.sandboxId(app)).isEqualTo(sandbox);
            assertThat(app.inSandbox("cat ~/installs; ls ~/.pawl/pawl-*.sh | wc -l")
                            .stdout())
                    .isEqualTo("once\n1\n");
            Life.assertServes(app, "one");
        }
    }

    @Test
    void aCommandWhoseWorkspaceIsOutdatedAsItRunsHasItsFilesSaved() {
        try (App app = Stack.shared().newApp("outdated")) {
            assertStatus(
                    app.call("POST", "/commands", Map.of("command", "echo ran >> runs.txt; " + OUTDATE))
                            .json(),
                    "completed");

            assertThat(app.call("GET", "/files/runs.txt", null).text()).isEqualTo("ran\n");
        }
    }
}
