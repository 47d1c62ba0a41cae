package dev.pawl.workflows;

import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.workflows.cleanup.Sweep;
import dev.pawl.workflows.cleanup.Swept;
import dev.pawl.workflows.client.Payloads;
import dev.pawl.workflows.client.ProjectSignals;
import dev.pawl.workflows.preview.ProjectWork;
import dev.pawl.workflows.preview.ProjectWorkflow;
import dev.pawl.workflows.webhook.WebhookSteps;
import dev.pawl.workflows.workspace.WorkspaceSteps;
import dev.pawl.workflows.workspace.WorkspaceWork;
import io.temporal.api.enums.v1.TimeoutType;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.TimeoutFailure;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The workflows on Temporal's test server, with activities that a test scripts by method name. */
final class Rig implements AutoCloseable {
    static final ProjectRef PROJECT = new ProjectRef("0123456789abcdef", "default", "shop");

    private final Impatience impatience = new Impatience();

    final TestWorkflowEnvironment temporal;
    final List<String> calls = new CopyOnWriteArrayList<>();
    final List<Target> targets = new CopyOnWriteArrayList<>();
    final Deque<ProjectWork> agenda = new ConcurrentLinkedDeque<>();
    final Deque<WorkspaceWork> workspaceAgenda = new ConcurrentLinkedDeque<>();
    final Deque<Duration> backOffs = new ConcurrentLinkedDeque<>();
    final Worker worker;
    volatile List<String> spares = List.of();
    volatile Needs needs = new Needs(1, true, true, true);
    volatile boolean cancelRequested;
    volatile String verdict;

    private final Map<String, Consumer<Target>> scripts = new ConcurrentHashMap<>();

    Rig() {
        this(TestEnvironmentOptions.newBuilder());
    }

    Rig(TestEnvironmentOptions.Builder server) {
        temporal =
                TestWorkflowEnvironment.newInstance(server.setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                                .setNamespace("UnitTest")
                                .setDataConverter(Payloads.CONVERTER)
                                .build())
                        .setWorkerFactoryOptions(WorkerFactoryOptions.newBuilder()
                                .setWorkerInterceptors(impatience)
                                .build())
                        .build());
        SearchKeys.ALL.forEach(key -> temporal.registerSearchAttribute(key.getName(), key.getValueType()));
        worker = temporal.newWorker(
                ProjectWorkflow.TASK_QUEUE,
                WorkerOptions.newBuilder()
                        .setMaxHeartbeatThrottleInterval(Duration.ofMillis(50))
                        .setDefaultDeadlockDetectionTimeout(20_000)
                        .build());
        worker.registerWorkflowImplementationTypes(WorkflowTypes.IMPLEMENTATIONS);
        worker.registerActivitiesImplementations(Proxy.newProxyInstance(
                getClass().getClassLoader(),
                WorkflowTypes.ACTIVITIES,
                (self, method, arguments) -> answer(method, arguments)));
        temporal.start();
    }

    static ProjectWork work(ProjectWork.Kind kind) {
        return work(kind, false);
    }

    static ProjectWork work(ProjectWork.Kind kind, boolean paused) {
        boolean first = kind == ProjectWork.Kind.BUILD;
        return new ProjectWork(
                kind, PROJECT, 2, first ? 0 : 1, first ? "" : "old", first ? "" : "i0", paused, 10, 0, 300_000);
    }

    static WorkspaceWork workspaceWork(WorkspaceWork.Kind kind, String sandbox) {
        Target workspace = new Target(PROJECT, 2, sandbox, 10, Target.Purpose.WORKSPACE, 0);
        return new WorkspaceWork(kind, workspace, false, kind == WorkspaceWork.Kind.PAUSE, 1, 0, 60_000);
    }

    static ProjectWork wished(ProjectWork.Kind kind) {
        return new ProjectWork(kind, PROJECT, 1, 1, "old", "i0", false, 10, 7, 300_000);
    }

    static WorkspaceWork wished(WorkspaceWork.Kind kind, boolean paused) {
        return new WorkspaceWork(
                kind, new Target(PROJECT, 2, "bench", 10, Target.Purpose.WORKSPACE, 0), paused, true, 0, 7, 1);
    }

    void startWorkspace(WorkspaceWork... next) {
        workspaceAgenda.addAll(List.of(next));
        new ProjectSignals(temporal.getWorkflowClient()).lookAtWorkspace(PROJECT);
    }

    /** Runs before the activity answers, and may throw. */
    void on(String activity, Consumer<Target> script) {
        scripts.put(activity, script);
    }

    void failInTrial(String activity, ErrorCode code) {
        on(activity, target -> {
            if (target.purpose() == Target.Purpose.TRIAL) {
                throw failure(code);
            }
        });
    }

    void failTimes(String activity, int times, RuntimeException failure) {
        AtomicInteger left = new AtomicInteger(times);
        on(activity, target -> {
            if (left.getAndDecrement() > 0) {
                throw failure;
            }
        });
    }

    static ApplicationFailure failure(ErrorCode code) {
        return ApplicationFailure.newNonRetryableFailure(code.summary(), code.name());
    }

    /** The activity stays silent for these targets, and the server is told to give it up almost at once. */
    void timeOut(String activity, Predicate<Target> when) {
        impatience.about(activity, when, TimeoutType.TIMEOUT_TYPE_START_TO_CLOSE);
        on(activity, target -> {
            if (when.test(target)) {
                throw new TimeoutFailure("Too slow", null, TimeoutType.TIMEOUT_TYPE_START_TO_CLOSE);
            }
        });
    }

    /** As if its worker died, this many times over. */
    void fallSilent(String activity, int times) {
        impatience.about(activity, target -> true, TimeoutType.TIMEOUT_TYPE_HEARTBEAT);
        failTimes(activity, times, new TimeoutFailure("Silent", null, TimeoutType.TIMEOUT_TYPE_HEARTBEAT));
    }

    void start(ProjectWork... work) {
        agenda.addAll(List.of(work));
        lookAgain();
    }

    void lookAgain() {
        new ProjectSignals(temporal.getWorkflowClient()).lookAgain(PROJECT);
    }

    void run(ProjectWork... work) {
        start(work);
        awaitSleep();
    }

    void awaitSleep() {
        workflow(PROJECT.workflowId()).getResult(Void.class);
    }

    String buildId() {
        return PROJECT.buildWorkflowId(2);
    }

    WorkflowStub build() {
        return workflow(buildId());
    }

    WorkflowStub workflow(String id) {
        return temporal.getWorkflowClient().newUntypedWorkflowStub(id);
    }

    List<String> buildHistory() {
        return history(buildId());
    }

    List<String> projectHistory() {
        return history(PROJECT.workflowId());
    }

    /** The activities that an operator sees scheduled. */
    private List<String> history(String workflowId) {
        return temporal.getWorkflowClient().fetchHistory(workflowId).getEvents().stream()
                .filter(HistoryEvent::hasActivityTaskScheduledEventAttributes)
                .map(event -> event.getActivityTaskScheduledEventAttributes()
                        .getActivityType()
                        .getName())
                .toList();
    }

    private Object answer(Method method, Object[] arguments) {
        String name = method.getName();
        if (method.getDeclaringClass() == Object.class) {
            return name.equals("toString") ? "activities" : name.equals("hashCode") ? 0 : (Object) false;
        }
        calls.add(name);
        Target target = arguments[0] instanceof Target given ? given : null;
        if (target != null) {
            targets.add(target);
        }
        scripts.getOrDefault(name, none -> {}).accept(target);
        return switch (name) {
            case "nextWork" -> Objects.requireNonNullElse(agenda.poll(), work(ProjectWork.Kind.SLEEP));
            case "shouldCancel" -> cancelRequested;
            case "beginBuild" -> true;
            case "hasSuspects" -> false;
            case "keepSandbox" -> true;
            case "isLive" -> "ready".equals(verdict);
            case "nextWorkspaceWork" ->
                Objects.requireNonNullElse(workspaceAgenda.poll(), workspaceWork(WorkspaceWork.Kind.SLEEP, ""));
            case "isWithdrawn" -> cancelRequested;
            case "prepareWorkspace" -> new WorkspaceSteps.Held(2, true, true);
            case "sweep" -> new Swept((Sweep) arguments[0], 0, 0, false, List.of(), "");
            case "sendDue" -> new WebhookSteps.Round(List.of(), List.of(), backOffs.poll());
            case "orderSpares" -> spares;
            case "createSandbox" -> "i1";
            case "writeFiles", "restoreLiveVersion" -> needs;
            case "promote" -> {
                verdict = "ready";
                yield true;
            }
            case "failBuild" -> {
                verdict = arguments[1] == null ? "cancelled" : arguments[1].toString();
                yield BuildStatus.FAILED;
            }
            default -> null;
        };
    }

    @Override
    public void close() {
        temporal.close();
    }
}
