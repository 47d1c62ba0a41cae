package dev.pawl.workflows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.Hashes;
import dev.pawl.workflows.client.Payloads;
import dev.pawl.workflows.preview.BuildWorkflow;
import dev.pawl.workflows.preview.BuildWorkflowImpl;
import dev.pawl.workflows.preview.ProjectWork;
import dev.pawl.workflows.sandbox.SandboxSteps;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.testing.WorkflowReplayer;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerOptions;
import io.temporal.workflow.Workflow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A failure here means that the change would stall the workflows that are running. See docs/upgrades.md. */
class ReplayTest {
    private static final Path FIRST_BUILD = Histories.ROOT.resolve("0.1.0/first-build.BuildWorkflow.json");

    @AutoClose
    private static final TestWorkflowEnvironment TEMPORAL =
            TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                    .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                            .setDataConverter(Payloads.CONVERTER)
                            .build())
                    .build());

    private static final Worker TODAY = worker(WorkflowTypes.IMPLEMENTATIONS);

    static List<Path> histories() throws IOException {
        return Histories.in(Histories.ROOT).stream()
                .map(Histories.ROOT::relativize)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("histories")
    void todaysCodeReplays(Path file) throws Exception {
        WorkflowReplayer.replayWorkflowExecution(Histories.read(Histories.ROOT.resolve(file)), TODAY);
    }

    @ParameterizedTest
    @CsvSource("0.1.0, 59f9a86d3e2347c4d8eaaa46fa48c424e7d8c407c93c52918c6c8b6a06ae6255")
    void aReleasesHistoriesNeverChange(String release, String sha256) throws IOException {
        StringBuilder all = new StringBuilder();
        for (Path file : Histories.in(Histories.ROOT.resolve(release))) {
            all.append(file.getFileName()).append(Files.readString(file));
        }
        assertThat(Hashes.sha256(all.toString()))
                .as(
                        "Workflows of %s may still be running. Restore its histories, and make the code replay them",
                        release)
                .isEqualTo(sha256);
    }

    @Test
    void everyWorkflowTypeHasAHistory() throws IOException {
        Set<String> recorded = new HashSet<>();
        for (Path file : Histories.in(Histories.ROOT)) {
            recorded.add(Histories.type(Histories.read(file)));
        }
        assertThat(Stream.of(WorkflowTypes.INTERFACES).map(Class::getSimpleName))
                .as("A new workflow needs a scenario in RecordHistories")
                .containsExactlyInAnyOrderElementsOf(recorded);
    }

    @Test
    void historiesAreSmallAndNameNoMachine() throws IOException {
        for (Path file : Histories.in(Histories.ROOT)) {
            assertThat(Files.readString(file))
                    .as("%s", file)
                    .hasSizeLessThan(64_000)
                    .doesNotContain("\"identity\"", "\"stackTrace\"", "@", ".java");
        }
    }

    @Test
    void aWorkflowWithANewStepFails() {
        assertThatThrownBy(() -> WorkflowReplayer.replayWorkflowExecution(
                        Histories.read(FIRST_BUILD), worker(WithNewStep.class)))
                .hasMessageContaining("NonDeterministicException");
    }

    @Test
    void theSameStepBehindGetVersionPasses() throws Exception {
        WorkflowReplayer.replayWorkflowExecution(Histories.read(FIRST_BUILD), worker(WithVersionedStep.class));
    }

    public static class WithNewStep implements BuildWorkflow {
        @Override
        public void run(ProjectWork build) {
            ActivityCall.RELEASE.run(SandboxSteps.class, build.trial(), steps -> steps.releaseSandbox(build.trial()));
            new BuildWorkflowImpl().run(build);
        }
    }

    public static class WithVersionedStep implements BuildWorkflow {
        @Override
        public void run(ProjectWork build) {
            boolean isNew = Workflow.getVersion("release-first", Workflow.DEFAULT_VERSION, 1) == 1;
            (isNew ? new WithNewStep() : new BuildWorkflowImpl()).run(build);
        }
    }

    private static Worker worker(Class<?>... implementations) {
        Worker worker = TEMPORAL.newWorker(
                UUID.randomUUID().toString(),
                WorkerOptions.newBuilder()
                        .setDefaultDeadlockDetectionTimeout(20_000)
                        .build());
        worker.registerWorkflowImplementationTypes(implementations);
        return worker;
    }
}
