package dev.pawl.workflows.layer;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.sandbox.SandboxLife;
import io.temporal.api.enums.v1.ParentClosePolicy;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Workflow;
import java.time.Duration;

public final class LayerWorkflowImpl implements LayerWorkflow {
    private static final int TRIES_FOR_ROOM = 20;
    private static final Duration BETWEEN_TRIES = Duration.ofMinutes(1);

    @Override
    public void run(Target layer) {
        try {
            for (int tries = 1; !makeIfThereIsRoom(layer, tries == TRIES_FOR_ROOM); tries++) {
                Workflow.sleep(BETWEEN_TRIES);
            }
        } catch (TemporalFailure failure) {
            SandboxLife.release(LayerSteps.class, layer, steps -> steps.abandonLayer(layer));
            throw failure;
        }
    }

    private static boolean makeIfThereIsRoom(Target layer, boolean lastTry) {
        try {
            ActivityCall.CREATE.run(LayerSteps.class, layer, steps -> steps.createLayerSandbox(layer));
            String inert = ActivityCall.INSTALL.get(LayerSteps.class, layer, steps -> steps.snapshotInertLayer(layer));
            ActivityCall.INSTALL.run(LayerSteps.class, layer, steps -> steps.snapshotLayer(layer, inert));
            return true;
        } catch (ApplicationFailure failure) {
            if (Failures.codeOf(failure) != ErrorCode.PLAN_LIMIT || lastTry) {
                throw failure;
            }
            return false;
        } finally {
            SandboxLife.release(LayerSteps.class, layer, steps -> steps.releaseLayerSandbox(layer));
        }
    }

    /** What a build of 0.1.0 did after its verdict. */
    public static void replayOffer(Target installed) {
        String id = ActivityCall.ORDER.getLocally(LayerSteps.class, installed, steps -> steps.requestLayer(installed));
        if (!id.isEmpty()) {
            start(new Target(installed.project(), installed.version(), id, 0, Target.Purpose.UPKEEP, 0));
        }
    }

    private static void start(Target layer) {
        LayerWorkflow child = Workflow.newChildWorkflowStub(
                LayerWorkflow.class,
                ChildWorkflowOptions.newBuilder()
                        .setWorkflowId(layer.project().tenant() + ".layer."
                                + layer.sandbox().substring(0, 12))
                        .setParentClosePolicy(ParentClosePolicy.PARENT_CLOSE_POLICY_ABANDON)
                        .build());

        Async.procedure(child::run, layer).handle((none, failure) -> true);
        Workflow.getWorkflowExecution(child).get();
    }
}
