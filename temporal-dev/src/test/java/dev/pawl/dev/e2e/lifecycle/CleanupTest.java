package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.Life.assertServes;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.pause;
import static dev.pawl.dev.e2e.Life.sandboxId;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.activities.sandbox.SandboxLabels;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.domain.Hashes;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.client.SandboxState;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import dev.pawl.store.tenant.Tenants;
import dev.pawl.worker.WorkerConfiguration;
import dev.pawl.workflows.cleanup.CleanupReport;
import dev.pawl.workflows.cleanup.CleanupRules;
import dev.pawl.workflows.cleanup.CleanupWorkflow;
import dev.pawl.workflows.cleanup.Sweep;
import dev.pawl.workflows.cleanup.Swept;
import io.temporal.client.schedules.ScheduleClient;
import io.temporal.client.schedules.ScheduleHandle;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.MapPropertySource;

class CleanupTest extends OnShortLimits {
    private final String deployment = stack.store().deployment().id();

    @Test
    void theScheduleFollowsTheWorkersPropertiesAndRemovesOnlyThisDeploymentsOrphan() {
        String orphan = plant(Map.of(SandboxLabels.DEPLOYMENT_LABEL, deployment, SandboxLabels.KEY_LABEL, "forgotten"));
        String foreign = plant(Map.of(SandboxLabels.DEPLOYMENT_LABEL, "another", SandboxLabels.KEY_LABEL, "forgotten"));
        String unlabelled = plant(Map.of());
        ScheduleHandle schedule =
                ScheduleClient.newInstance(temporal.getWorkflowServiceStubs()).getHandle(CleanupWorkflow.SCHEDULE_ID);
        try {
            startAndStopAWorker(Map.of("pawl.cleanup.every", "2s", "pawl.cleanup.grace", "1s"));

            soon().until(() -> !stack.e2b().sandboxIds().contains(orphan));
        } finally {
            schedule.pause();
        }

        assertThat(stack.e2b().sandboxIds()).containsExactlyInAnyOrder(foreign, unlabelled);
        soon().until(
                        () -> schedule.describe().getInfo(),
                        info -> !info.getRecentActions().isEmpty()
                                && info.getRunningActions().isEmpty());
        startAndStopAWorker(Map.of());
        assertThat(schedule.describe().getSchedule().getState().isPaused()).isTrue();
    }

    @Test
    void aDryRunOnlyReportsAndTheCapAndTheGraceHold() {
        List<String> orphans = Stream.of("a", "b", "c")
                .map(key -> plant(Map.of(SandboxLabels.DEPLOYMENT_LABEL, deployment, SandboxLabels.KEY_LABEL, key)))
                .toList();
        Duration day = Duration.ofDays(1);

        assertThat(sweptBy(Sweep.STRAY_SANDBOXES, new CleanupRules(false, 10, 10, day, day, day, day)))
                .isEmpty();
        assertThat(sweptBy(Sweep.STRAY_SANDBOXES, rules(true, 10))).hasSameElementsAs(orphans);
        assertThat(stack.e2b().sandboxIds()).hasSize(3);

        script.once(Operation.KILL, Fault.status(500));
        assertThat(cleanUp(rules(false, 2)).of(Sweep.STRAY_SANDBOXES).orElseThrow())
                .extracting(Swept::count, Swept::failed, Swept::capped)
                .containsExactly(1, 1, true);
        assertThat(stack.e2b().sandboxIds()).hasSize(2);
    }

    @Test
    @Tag("full")
    void whatAProjectLeavesBehindIsRemovedAndItsVersionsStay() {
        try (App app = live(stack, "leftovers")) {
            String sandbox = sandboxId(app);
            String duplicate = plant(atE2b(sandbox).metadata());
            assertThat(sweptBy(Sweep.STRAY_SANDBOXES, rules(false, 10))).containsExactly(duplicate);

            pause(app);
            e2b.connect(sandbox, Duration.ofHours(1));
            assertThat(sweptBy(Sweep.UNPAUSED_SANDBOXES, rules(false, 10))).containsExactly(sandbox);
            soon().until(() -> app.state().equals("paused") && app.stored().wish() == null);
            assertThat(atE2b(sandbox).state()).isEqualTo(SandboxState.PAUSED);

            script.once(Operation.KILL, Fault.status(403));
            Duration now = Duration.ZERO;
            Duration day = Duration.ofDays(1);
            CleanupReport report = cleanUp(new CleanupRules(false, 10, 1000, now, now, day, day));
            assertThat(report.of(Sweep.LONG_PAUSED_SANDBOXES).orElseThrow().examples())
                    .containsExactly(sandbox);
            soon().until(() -> app.state().equals("stopped") && app.stored().wish() == null);
            assertThat(app.sandboxes()).containsExactly(sandbox);

            assertThat(sweptBy(Sweep.RELEASED_SANDBOXES, rules(false, 10))).containsExactly(sandbox);
            assertThat(app.sandboxes()).isEmpty();
            assertThat(app.notices()).containsExactly("SANDBOX_EXPIRED");

            cleanUp(new CleanupRules(false, 10, 1000, now, day, now, now));
            assertThat(app.get("/logs").path("lines")).isEmpty();
            assertServes(app, "one");
            assertThat(app.notices()).containsExactly("SANDBOX_REBUILT");
        }
    }

    @Test
    void theContentsOfADeletedProjectGoEvenWhileE2bIsDown() {
        String content = UUID.randomUUID().toString();
        String hash = Hashes.sha256(content.getBytes(StandardCharsets.UTF_8));
        String id;
        try (App app = stack.newApp("contents")) {
            app.submit(Map.of("files", App.files(Map.of("notes.txt", content)), "build", false));
            id = app.stored().id();
            cleanUp(rules(false, 10));
            assertThat(stack.store().blobs().get(Tenants.DEFAULT, hash)).isPresent();
        }
        soon().until(() -> stack.store().projects().byId(id).isEmpty());
        script.always(Operation.LIST, Fault.status(503));

        assertThatThrownBy(() -> cleanUp(rules(false, 10))).cause().hasMessageContaining("STRAY_SANDBOXES");

        assertThat(stack.store().blobs().get(Tenants.DEFAULT, hash)).isEmpty();
    }

    private String plant(Map<String, String> labels) {
        return e2b.create(NewSandbox.of("pawl", Duration.ofHours(1)).withMetadata(labels))
                .ref()
                .id();
    }

    private void startAndStopAWorker(Map<String, Object> properties) {
        try (var worker = new AnnotationConfigApplicationContext()) {
            worker.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", properties));
            worker.addBeanFactoryPostProcessor(beans -> Stream.of(
                            "store", "e2bClient", "workflowClient", "managementServer")
                    .forEach(name ->
                            beans.registerSingleton(name, stack.dev().context().getBean(name))));
            worker.register(WorkerConfiguration.class);
            worker.refresh();
        }
    }
}
