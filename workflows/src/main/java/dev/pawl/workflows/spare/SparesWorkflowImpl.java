package dev.pawl.workflows.spare;

import dev.pawl.workflows.ActivityCall;
import dev.pawl.workflows.Failures;
import dev.pawl.workflows.SearchKeys;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.layer.LayerWorkflowImpl;
import dev.pawl.workflows.sandbox.SandboxLife;
import io.temporal.api.enums.v1.ParentClosePolicy;
import io.temporal.failure.TemporalFailure;
import io.temporal.workflow.Async;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.ChildWorkflowOptions;
import io.temporal.workflow.Workflow;
import java.util.List;

public final class SparesWorkflowImpl implements SparesWorkflow {
    /** One at a time, which leaves the plan's slots and its rate of creates to builds. */
    @Override
    public void run(List<Target> spares) {
        spares.forEach(SparesWorkflowImpl::make);
    }

    private static void make(Target spare) {
        try {
            ActivityCall.CREATE.run(SpareSteps.class, spare, steps -> steps.createSpare(spare));
            ActivityCall.INSTALL.run(SpareSteps.class, spare, steps -> steps.installInSpare(spare));
            ActivityCall.PREVIEW.run(SpareSteps.class, spare, steps -> steps.warmSpare(spare));
            ActivityCall.PAUSE.run(SpareSteps.class, spare, steps -> steps.pauseSpare(spare));
        } catch (TemporalFailure failure) {
            SandboxLife.release(SpareSteps.class, spare, steps -> steps.abandonSpare(spare, Failures.codeOf(failure)));
        }
    }

    /** Called after a verdict in a new sandbox. It does not wait for the spares. */
    public static void refillAfter(Target built) {
        if (CancellationScope.current().isCancelRequested()) {
            return;
        }
        try {
            if (Workflow.getVersion("spares", Workflow.DEFAULT_VERSION, 1) == 1) {
                start(built, ActivityCall.ORDER.getLocally(SpareSteps.class, built, steps -> steps.orderSpares(built)));
            } else {
                LayerWorkflowImpl.replayOffer(built);
            }
        } catch (TemporalFailure failure) {
            Workflow.getLogger(SparesWorkflowImpl.class).info("No spares were ordered: {}", Failures.codeOf(failure));
        }
    }

    private static void start(Target built, List<String> ids) {
        if (ids.isEmpty()) {
            return;
        }
        SparesWorkflow child = Workflow.newChildWorkflowStub(
                SparesWorkflow.class,
                ChildWorkflowOptions.newBuilder()
                        .setWorkflowId(built.project().tenant() + ".spares."
                                + ids.getFirst().substring(0, 12))
                        .setParentClosePolicy(ParentClosePolicy.PARENT_CLOSE_POLICY_ABANDON)
                        .setStaticSummary(
                                "Make spares for apps like " + built.project().name())
                        .setTypedSearchAttributes(SearchKeys.ofProject(built.project()))
                        .build());
        // Epoch 0, so that the sandbox refuses a stalled worker's steps once a build has it.
        List<Target> spares = ids.stream()
                .map(id -> new Target(built.project(), built.version(), id, 0, Target.Purpose.UPKEEP, 0))
                .toList();
        // Handled, or a failure after this workflow has stopped looking would be reported as its own.
        Async.procedure(child::run, spares).handle((_, _) -> true);
        Workflow.getWorkflowExecution(child).get();
    }
}
