package dev.pawl.worker;

import dev.pawl.activities.attempt.UnexpectedFaults;
import dev.pawl.activities.webhook.DeliveryRounds;
import dev.pawl.store.webhook.Deliveries;
import dev.pawl.workflows.webhook.WebhookWorkflow;
import dev.pawl.workflows.webhook.WebhookWorkflowImpl;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactory;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Tells each webhook's workflow of its deliveries, and runs those workflows. They share no slot, thread or cache with
 * builds, and Temporal is not polled for them until the store has a pending delivery.
 */
final class WebhookWorker implements SmartLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(WebhookWorker.class);

    /** How many endpoints can be slow at once before another has to wait. */
    private static final int SLOTS = 1000;

    private static final int SIGNALS_PER_SCAN = 1000;
    private static final long SCAN_MILLIS = 250;
    private static final long DRAIN_SECONDS = 5;

    private final WorkflowClient client;
    private final Deliveries deliveries;
    private final Supplier<DeliveryRounds> couriers;
    private volatile @Nullable Run run;

    WebhookWorker(WorkflowClient client, Deliveries deliveries, Supplier<DeliveryRounds> couriers) {
        this.client = client;
        this.deliveries = deliveries;
        this.couriers = couriers;
    }

    @Override
    public void start() {
        run = new Run();
    }

    @Override
    public void stop() {
        Run ending = run;
        run = null;
        if (ending != null) {
            ending.end();
        }
    }

    @Override
    public boolean isRunning() {
        return run != null;
    }

    private final class Run {
        private final ScheduledExecutorService scanner = Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name("webhook-scan-", 1).factory());
        private final WorkerFactory factory = WorkerFactory.newInstance(
                client,
                WorkerFactoryOptions.newBuilder()
                        .setWorkerInterceptors(new UnexpectedFaults())
                        .build());
        private final DeliveryRounds courier = couriers.get();
        private boolean failing;

        @SuppressWarnings("FutureReturnValueIgnored") // A scan reports its own failures.
        Run() {
            Worker worker = factory.newWorker(
                    WebhookWorkflow.TASK_QUEUE,
                    WorkerOptions.newBuilder()
                            .setMaxConcurrentActivityExecutionSize(SLOTS)
                            .build());
            worker.registerWorkflowImplementationTypes(WebhookWorkflowImpl.class);
            worker.registerActivitiesImplementations(courier);
            scanner.scheduleWithFixedDelay(this::scan, 0, SCAN_MILLIS, TimeUnit.MILLISECONDS);
        }

        private void scan() {
            try {
                if (!factory.isStarted() && deliveries.anyPending()) {
                    factory.start();
                }
                deliveries.unsignalled(SIGNALS_PER_SCAN).forEach((webhook, due) -> {
                    signal(webhook);
                    deliveries.markSignalled(webhook, due);
                });
                failing = false;
            } catch (RuntimeException e) {
                if (!failing && !scanner.isShutdown()) {
                    LOG.warn("Could not signal a webhook's workflow. Its deliveries are stored, and will follow.", e);
                }
                failing = true;
            }
        }

        private void signal(String webhook) {
            client.newUntypedWorkflowStub(
                            WebhookWorkflow.class.getSimpleName(),
                            WorkflowOptions.newBuilder()
                                    .setWorkflowId(webhook)
                                    .setTaskQueue(WebhookWorkflow.TASK_QUEUE)
                                    .setStaticSummary("A webhook, while it has deliveries pending")
                                    .build())
                    .signalWithStart("lookAgain", new Object[0], new Object[] {webhook});
        }

        void end() {
            scanner.shutdownNow();
            factory.shutdown();
            factory.awaitTermination(DRAIN_SECONDS, TimeUnit.SECONDS);
            factory.shutdownNow();
            courier.close();
        }
    }
}
