package dev.pawl.worker;

import dev.pawl.activities.Activities;
import dev.pawl.activities.attempt.UnexpectedFaults;
import dev.pawl.workflows.cleanup.CleanupWorkflowImpl;
import dev.pawl.workflows.layer.LayerWorkflowImpl;
import dev.pawl.workflows.preview.BuildWorkflowImpl;
import dev.pawl.workflows.preview.IterationWorkflowImpl;
import dev.pawl.workflows.preview.ProjectWorkflow;
import dev.pawl.workflows.preview.ProjectWorkflowImpl;
import dev.pawl.workflows.spare.SparesWorkflowImpl;
import dev.pawl.workflows.workspace.CommandWorkflowImpl;
import dev.pawl.workflows.workspace.WorkspaceWorkflowImpl;
import io.temporal.client.WorkflowClient;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.SmartLifecycle;

/** Polls Temporal while the application runs, and lets activities end before it stops. */
final class RunningWorker implements SmartLifecycle {
    /** Each awake project has a watcher, and each activity mostly waits, so there are far more than cores. */
    private static final int ACTIVITY_SLOTS = 2000;

    /** Each open poll of a frozen or cut-off worker takes one task, and keeps it until it times out. */
    private static final int POLLERS = 2;

    private static final long DRAIN_SECONDS = 15;

    private final WorkflowClient client;
    private final CleanupProperties cleanup;
    private final Activities activities;
    private final WorkObserver observed;
    private volatile @Nullable WorkerFactory running;

    RunningWorker(WorkflowClient client, Activities activities, CleanupProperties cleanup, WorkObserver observed) {
        this.observed = observed;
        this.cleanup = cleanup;
        this.client = client;
        this.activities = activities;
    }

    private WorkerFactory newFactory() {
        WorkerFactory factory = WorkerFactory.newInstance(
                client,
                WorkerFactoryOptions.newBuilder()
                        .setWorkerInterceptors(new UnexpectedFaults(), observed)
                        .setWorkflowCacheSize(1000)
                        .setMaxWorkflowThreadCount(3000)
                        .build());
        Worker worker = factory.newWorker(
                ProjectWorkflow.TASK_QUEUE,
                WorkerOptions.newBuilder()
                        .setMaxConcurrentActivityExecutionSize(ACTIVITY_SLOTS)
                        .setMaxConcurrentActivityTaskPollers(POLLERS)
                        .setMaxConcurrentWorkflowTaskPollers(POLLERS)
                        // A cancellation arrives with the reply to a heartbeat.
                        .setMaxHeartbeatThrottleInterval(Duration.ofSeconds(1))
                        .setStickyQueueScheduleToStartTimeout(Duration.ofSeconds(2))
                        // A busy machine can take longer than the default second to load a workflow's classes.
                        .setDefaultDeadlockDetectionTimeout(
                                Duration.ofSeconds(4).toMillis())
                        .build());
        worker.registerWorkflowImplementationTypes(
                ProjectWorkflowImpl.class,
                BuildWorkflowImpl.class,
                IterationWorkflowImpl.class,
                WorkspaceWorkflowImpl.class,
                CommandWorkflowImpl.class,
                SparesWorkflowImpl.class,
                LayerWorkflowImpl.class,
                CleanupWorkflowImpl.class);
        worker.registerActivitiesImplementations(activities.implementations());
        return factory;
    }

    @Override
    public void start() {
        // It prints a stack trace for every failed build, which is an everyday outcome that Pawl logs in one line.
        LoggingSystem.get(getClass().getClassLoader())
                .setLogLevel("io.temporal.internal.sync.WorkflowExecutionHandler", LogLevel.ERROR);
        SearchAttributeSetup.ensure(client);
        CleanupSchedule.ensure(client, cleanup);
        activities.setDraining(false);
        WorkerFactory factory = newFactory();
        factory.start();
        running = factory;
    }

    @Override
    public void stop() {
        WorkerFactory factory = running;
        if (factory == null) {
            return;
        }
        running = null;
        factory.shutdown();
        activities.setDraining(true);
        factory.awaitTermination(DRAIN_SECONDS, TimeUnit.SECONDS);
        factory.shutdownNow();
    }

    @Override
    public boolean isRunning() {
        return running != null;
    }
}
