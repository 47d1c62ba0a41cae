package dev.pawl.dev.e2e.spares;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.App.steps;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.activities.cleanup.Sweeps;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.domain.build.Blueprint;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Spare;
import dev.pawl.workflows.cleanup.CleanupRules;
import dev.pawl.workflows.cleanup.Sweep;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import tools.jackson.databind.JsonNode;

/** A stack that makes spares, with an empty pool for each test. */
abstract class WithSpares {
    static Stack stack;

    @BeforeAll
    static void start() {
        stack = Stack.start(Map.of("pawl.layers", "true"));
    }

    @AfterAll
    static void stop() {
        stack.close();
    }

    @AfterEach
    void emptyThePool() {
        awaitSpares();
        stack.e2b().script().reset();
        stack.store().spares().all().forEach(stack.store().spares()::retire);
        cleanUp();
        assertThat(stack.e2b().sandboxIds()).isEmpty();
    }

    static void cleanUp() {
        Duration day = Duration.ofDays(1);
        CleanupRules rules = new CleanupRules(false, 100, 100, Duration.ZERO, day, day, day);
        Stream.of(Sweep.STRAY_SANDBOXES, Sweep.SPARES, Sweep.SNAPSHOTS)
                .forEach(sweep -> stack.bean(Sweeps.class).sweep(sweep, rules, ""));
    }

    static List<String> stepsOf(App app, Map<String, String> files) {
        JsonNode build = app.build(files);
        assertStatus(build, "ready");
        return steps(build);
    }

    /** Builds an app only for the spares that it leaves. */
    static void teach(Map<String, String> files) {
        try (App app = stack.newApp("earlier")) {
            stepsOf(app, files);
            awaitSpares();
        }
    }

    static Optional<Blueprint> spareOf(App app) {
        return stack.store()
                .sandboxes()
                .get(app.stored().sandbox())
                .map(SandboxRecord::spare)
                .flatMap(stack.store().spares()::blueprint);
    }

    static Set<String> packagesInSpareOf(App app) {
        return spareOf(app)
                .map(Blueprint::dependencies)
                .map(dependencies -> dependencies.direct().keySet())
                .orElse(Set.of());
    }

    /** A build orders its spares after its verdict. Gives the states of those that no build has claimed. */
    static List<Spare.State> awaitSpares() {
        await().atMost(Duration.ofMinutes(4))
                .during(Duration.ofMillis(700))
                .until(() -> stack.bean(WorkflowClient.class)
                        .listExecutions(
                                "ExecutionStatus = 'Running' and WorkflowType in ('BuildWorkflow', 'SparesWorkflow')")
                        .findAny()
                        .isEmpty());
        return stack.store().spares().all().stream()
                .map(Spare::state)
                .filter(state -> state != Spare.State.CLAIMED)
                .toList();
    }
}
