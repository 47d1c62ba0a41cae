package dev.pawl.workflows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.layer.LayerWorkflow;
import dev.pawl.workflows.preview.ProjectWorkflow;
import io.temporal.client.WorkflowOptions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LayerWorkflowTest {
    private final Rig rig = new Rig();

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void givesItsSandboxUpToAWaitingBuildAndTriesAgain() {
        rig.failTimes("snapshotInertLayer", 1, Rig.failure(ErrorCode.PLAN_LIMIT));
        run();

        assertThat(rig.calls)
                .containsExactly(
                        "createLayerSandbox",
                        "snapshotInertLayer",
                        "releaseLayerSandbox",
                        "createLayerSandbox",
                        "snapshotInertLayer",
                        "snapshotLayer",
                        "releaseLayerSandbox");
    }

    @Test
    void aRefusedSnapshotReleasesTheSandboxAndAbandonsTheLayer() {
        rig.failTimes("snapshotLayer", 1, Rig.failure(ErrorCode.E2B_DENIED));

        assertThatThrownBy(this::run).cause().hasMessageContaining("E2B_DENIED");
        assertThat(rig.calls).endsWith("snapshotLayer", "releaseLayerSandbox", "abandonLayer");
    }

    private void run() {
        rig.temporal
                .getWorkflowClient()
                .newWorkflowStub(
                        LayerWorkflow.class,
                        WorkflowOptions.newBuilder()
                                .setTaskQueue(ProjectWorkflow.TASK_QUEUE)
                                .build())
                .run(new Target(Rig.PROJECT, 1, "layer", 0, Target.Purpose.UPKEEP, 0));
    }
}
