package dev.pawl.workflows.client;

import dev.pawl.domain.project.ProjectRef;
import dev.pawl.workflows.SearchKeys;
import dev.pawl.workflows.preview.ProjectWorkflow;
import dev.pawl.workflows.workspace.WorkspaceWorkflow;
import io.grpc.Context;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Tells a project's workflow that the store has something new, and starts it if the project was asleep. */
public final class ProjectSignals {
    private static final long DEADLINE_SECONDS = 5;
    private static final ScheduledExecutorService DEADLINES = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("signal-deadlines").daemon().factory());

    private final WorkflowClient client;

    public ProjectSignals(WorkflowClient client) {
        this.client = client;
    }

    /** Throws if Temporal has not taken the signal within a few seconds. */
    public void lookAgain(ProjectRef project) {
        signal(ProjectWorkflow.class, project.workflowId(), "Project ", project);
    }

    /** The same, for the workflow of the project's workspace. */
    public void lookAtWorkspace(ProjectRef project) {
        signal(WorkspaceWorkflow.class, project.workspaceWorkflowId(), "The workspace of ", project);
    }

    private void signal(Class<?> type, String workflowId, String subject, ProjectRef project) {
        WorkflowStub workflow = client.newUntypedWorkflowStub(
                type.getSimpleName(),
                WorkflowOptions.newBuilder()
                        .setWorkflowId(workflowId)
                        .setTaskQueue(ProjectWorkflow.TASK_QUEUE)
                        .setWorkflowTaskTimeout(ProjectWorkflow.TASK_TIMEOUT)
                        .setStaticSummary(subject + project.name() + ", while it is awake")
                        .setTypedSearchAttributes(SearchKeys.ofProject(project))
                        .build());
        try (Context.CancellableContext deadline =
                Context.current().withDeadlineAfter(DEADLINE_SECONDS, TimeUnit.SECONDS, DEADLINES)) {
            deadline.run(() -> workflow.signalWithStart("lookAgain", new Object[0], new Object[] {project}));
        }
    }
}
