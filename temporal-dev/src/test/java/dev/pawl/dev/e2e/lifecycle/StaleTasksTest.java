package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.activities.Activities;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.preview.BuildSteps;
import dev.pawl.workflows.sandbox.SandboxSteps;
import io.temporal.testing.TestActivityEnvironment;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A worker that was frozen goes on with a step that another has finished, and the two have one epoch. */
class StaleTasksTest {
    private static final String SIDECAR_PID = "cat " + SandboxLayout.STATE + "/sidecar.pid";

    private final Stack stack = Stack.shared();

    @Test
    void aLateWriteSparesTheInstallAndALateCreateSparesTheSidecar() {
        TestActivityEnvironment thawed = TestActivityEnvironment.newInstance();
        thawed.registerActivitiesImplementations(stack.bean(Activities.class).implementations());
        try (App app = stack.newApp("stale")) {
            app.build(App.nodeApp("one"));
            String install = "echo installing; until test -e /tmp/go; do sleep 0.05; done";
            Reply.to(app.request("PATCH", "", Map.of("installCommand", install)))
                    .json();
            soon().until(() -> app.get("/logs").findValuesAsString("line").contains("installing"));
            SandboxRecord sandbox =
                    stack.store().sandboxes().get(app.stored().sandbox()).orElseThrow();
            Target trial = new Target(app.stored().ref(), 2, sandbox.key(), sandbox.epoch(), Target.Purpose.TRIAL, 2);

            thawed.newActivityStub(BuildSteps.class).writeFiles(trial);

            app.inSandbox("touch /tmp/go");
            JsonNode build = app.verdict(2);
            assertStatus(build, "ready");
            assertThat(build.path("steps").findValuesAsString("status")).containsOnly("done");
            String sidecar = app.inSandbox(SIDECAR_PID).stdout();

            thawed.newActivityStub(SandboxSteps.class).createSandbox(trial);

            assertThat(app.inSandbox(SIDECAR_PID).stdout()).isNotBlank().isEqualTo(sidecar);
            assertThat(app.visit("/").text()).contains("<h1>one</h1>");
        } finally {
            thawed.close();
        }
    }

    @Test
    void aRollbackThatALatePromotionOvertookLetsNoVisitorIn() {
        TestActivityEnvironment late = TestActivityEnvironment.newInstance();
        late.registerActivitiesImplementations(stack.bean(Activities.class).implementations());
        try (App app = stack.newApp("overtaken")) {
            app.build(App.nodeApp("one"));
            assertStatus(app.build(App.nodeApp("two")), "ready");
            String key = app.stored().sandbox();
            soon().until(() -> stack.store().sandboxes().get(key).orElseThrow().settled());
            long epoch = stack.store().projects().nextEpoch(app.stored().id());
            Target old = new Target(app.stored().ref(), 1, key, epoch, Target.Purpose.ROLLBACK, 2);
            stack.store().sandboxes().unsettle(key, epoch);

            late.newActivityStub(BuildSteps.class).serve(old);

            assertThat(stack.store().sandboxes().get(key).orElseThrow())
                    .matches(sandbox -> !sandbox.settled() || sandbox.epoch() > epoch);
            app.call("POST", "/resume", null);
            assertThat(app.visit("/").text()).contains("<h1>two</h1>");
        } finally {
            late.close();
        }
    }
}
