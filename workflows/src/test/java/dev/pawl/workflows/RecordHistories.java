package dev.pawl.workflows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.cleanup.CleanupRules;
import dev.pawl.workflows.preview.ProjectWork;
import dev.pawl.workflows.preview.ProjectWorkflow;
import dev.pawl.workflows.workspace.WorkspaceWork;
import io.temporal.activity.Activity;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowFailedException;
import io.temporal.client.WorkflowOptions;
import io.temporal.common.WorkflowExecutionHistory;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.WorkflowReplayer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Records the unreleased histories anew. It runs only when it is named: docs/upgrades.md says how, and when. */
@Timeout(60)
class RecordHistories {
    private static final String PROJECT = Rig.PROJECT.workflowId();

    private static final String WORKSPACE = Rig.PROJECT.workspaceWorkflowId();

    private Rig rig = new Rig();

    @BeforeAll
    static void removeTheOld() throws IOException {
        for (Path file : Histories.in(Files.createDirectories(Histories.UNRELEASED))) {
            Files.delete(file);
        }
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void firstBuild() throws Exception {
        rig.spares = List.of("0123456789abcdef");
        rig.failTimes("createSandbox", 1, Rig.failure(ErrorCode.PLAN_LIMIT));
        rig.run(Rig.work(ProjectWork.Kind.BUILD), Rig.work(ProjectWork.Kind.WAIT), Rig.work(ProjectWork.Kind.PAUSE));
        save("first-build", PROJECT, "promote", "watchSandbox", "pauseSandbox", "pauseSpare");
    }

    @Test
    void failedBuild() throws Exception {
        rig.failInTrial("install", ErrorCode.PACKAGE_NOT_FOUND);
        rig.run(Rig.work(ProjectWork.Kind.BUILD));
        save("failed-build", rig.buildId(), "releaseNewSandbox", "failBuild");
    }

    @Test
    void edit() throws Exception {
        rig.needs = new Needs(1, true, false, false);
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));
        save("edit", PROJECT, "promote");
    }

    @Test
    void rollback() throws Exception {
        rig.failInTrial("preview", ErrorCode.RUNTIME_ERROR);
        rig.run(Rig.work(ProjectWork.Kind.ITERATE, true));
        save("rollback", rig.buildId(), "resumeSandbox", "restoreLiveVersion", "serve");
    }

    @Test
    void lostSandbox() throws Exception {
        rig.needs = new Needs(1, true, false, false);
        rig.failTimes("writeFiles", 1, Rig.failure(ErrorCode.SANDBOX_LOST));
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));
        save("lost-sandbox", rig.buildId(), "discardSandbox", "createSandbox", "promote");
    }

    @Test
    void cancel() throws Exception {
        rig.on("install", target -> {
            if (target.purpose() == Target.Purpose.TRIAL) {
                runUntilCancelled();
            }
        });
        rig.start(Rig.work(ProjectWork.Kind.ITERATE));
        await().atMost(Duration.ofSeconds(30)).until(() -> rig.calls.contains("install"));
        rig.cancelRequested = true;
        rig.lookAgain();
        await().atMost(Duration.ofSeconds(30)).until(() -> rig.verdict, "cancelled"::equals);
        save("cancel", PROJECT, "restoreLiveVersion");
    }

    @Test
    void pauseRefused() throws Exception {
        rig.failTimes("pauseSandbox", 1, Rig.failure(ErrorCode.E2B_DENIED));
        rig.run(Rig.work(ProjectWork.Kind.PAUSE));
        save("pause-refused", PROJECT, "releaseUnpausedSandbox");
    }

    @Test
    void wakeRecycleAndDelete() throws Exception {
        rig.needs = new Needs(1, false, false, false);
        rig.run(
                Rig.work(ProjectWork.Kind.WAKE, true),
                Rig.work(ProjectWork.Kind.RECYCLE),
                Rig.work(ProjectWork.Kind.ABANDON),
                Rig.work(ProjectWork.Kind.RELEASE),
                Rig.work(ProjectWork.Kind.PURGE));
        save("wake", PROJECT, "confirm", "restoreLiveVersion", "purgeProject");
    }

    @Test
    void failedSpare() throws Exception {
        rig.failTimes("installInSpare", 1, Rig.failure(ErrorCode.PLAN_LIMIT));
        start(
                "SparesWorkflow",
                Stream.of("first", "second")
                        .map(id -> new Target(Rig.PROJECT, 1, id, 0, Target.Purpose.UPKEEP, 0))
                        .toList());
        save("failed-spare", "SparesWorkflow", "abandonSpare", "pauseSpare");
    }

    @Test
    void cleanup() throws Exception {
        Duration day = Duration.ofDays(1);
        start("CleanupWorkflow", new CleanupRules(false, 100, 1000, day, day, day, day));
        save("cleanup", "CleanupWorkflow", "sweep");
    }

    @Test
    void command() throws Exception {
        rig.startWorkspace(
                Rig.workspaceWork(WorkspaceWork.Kind.RUN, ""),
                Rig.workspaceWork(WorkspaceWork.Kind.WAIT, "bench"),
                Rig.workspaceWork(WorkspaceWork.Kind.PAUSE, "bench"),
                Rig.workspaceWork(WorkspaceWork.Kind.STOP, "bench"));
        save("command", WORKSPACE, "runCommand", "renewWorkspace", "releaseSandbox");
    }

    @Test
    void restart() throws Exception {
        rig.needs = new Needs(1, false, false, true);
        rig.run(Rig.wished(ProjectWork.Kind.RESTART));
        save("restart", PROJECT, "start", "preview", "serve", "fulfilWish");
    }

    @Test
    void wishes() throws Exception {
        rig.needs = new Needs(1, false, false, false);
        rig.run(
                Rig.wished(ProjectWork.Kind.WAKE),
                Rig.wished(ProjectWork.Kind.PAUSE),
                Rig.wished(ProjectWork.Kind.RELEASE),
                Rig.wished(ProjectWork.Kind.NOTHING));
        save("wishes", PROJECT, "confirm", "pauseSandbox", "releaseSandbox", "fulfilWish");
    }

    @Test
    void rebuildOnWake() throws Exception {
        rig.failTimes("resumeSandbox", 1, Rig.failure(ErrorCode.SANDBOX_LOST));
        rig.run(Rig.work(ProjectWork.Kind.WAKE, true));
        save("rebuild", PROJECT, "discardSandbox", "createSandbox", "serve", "orderSpares");
    }

    @Test
    void outageOnWake() throws Exception {
        rig.failTimes("writeFiles", 1, Rig.failure(ErrorCode.FILE_WRITE_FAILED));
        rig.failTimes("createSandbox", 1, Rig.failure(ErrorCode.E2B_DENIED));
        rig.run(Rig.wished(ProjectWork.Kind.WAKE));
        save("wake-outage", PROJECT, "discardSandbox", "releaseNewSandbox", "reportOutage");
    }

    @Test
    void outageOnRollback() throws Exception {
        rig.needs = new Needs(1, true, false, false);
        rig.failInTrial("preview", ErrorCode.RUNTIME_ERROR);
        rig.failTimes("restoreLiveVersion", 1, Rig.failure(ErrorCode.FILE_WRITE_FAILED));
        rig.failTimes("createSandbox", 1, Rig.failure(ErrorCode.E2B_DENIED));
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));
        save("rollback-outage", rig.buildId(), "discardSandbox", "reportOutage", "failBuild");
    }

    @Test
    void failedPromotion() throws Exception {
        rig.needs = new Needs(1, true, false, false);
        rig.failTimes("promote", 1, Rig.failure(ErrorCode.INTERNAL_ERROR));
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));
        save("failed-promotion", rig.buildId(), "restoreLiveVersion", "failBuild");
    }

    @Test
    void recycleRefused() throws Exception {
        rig.failTimes("pauseSandbox", 1, Rig.failure(ErrorCode.E2B_DENIED));
        rig.run(Rig.work(ProjectWork.Kind.RECYCLE));
        save("recycle-refused", PROJECT, "releaseUnpausedSandbox", "createSandbox", "serve");
    }

    @Test
    void workspaceUpkeep() throws Exception {
        rig.failTimes("resumeSandbox", 1, Rig.failure(ErrorCode.PLAN_LIMIT));
        rig.startWorkspace(
                Rig.wished(WorkspaceWork.Kind.TEND, true),
                Rig.workspaceWork(WorkspaceWork.Kind.FOLLOW, "bench"),
                Rig.wished(WorkspaceWork.Kind.NOTHING, false),
                Rig.wished(WorkspaceWork.Kind.STOP, true));
        save("workspace-upkeep", WORKSPACE, "resumeSandbox", "startServices", "runCommand", "fulfilWorkspaceWish");
    }

    @Test
    void workspaceWatch() throws Exception {
        rig.startWorkspace(
                Rig.workspaceWork(WorkspaceWork.Kind.WATCH, "bench"),
                Rig.workspaceWork(WorkspaceWork.Kind.TEND, "bench"),
                Rig.workspaceWork(WorkspaceWork.Kind.WATCH, "bench"),
                Rig.workspaceWork(WorkspaceWork.Kind.PAUSE, "bench"));
        save("workspace-watch", WORKSPACE, "watchWorkspace", "startServices", "pauseSandbox");
    }

    @Test
    void workspaceRecycle() throws Exception {
        rig.startWorkspace(Rig.wished(WorkspaceWork.Kind.RECYCLE, false));
        save("workspace-recycle", WORKSPACE, "saveWorkspace", "pauseSandbox", "resumeSandbox", "startServices");
    }

    @Test
    void storeDown() throws Exception {
        rig.needs = new Needs(1, true, false, false);
        rig.failTimes("preview", 5, Failures.storeDown());
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));
        save("store-down", rig.buildId(), "promote");
    }

    @Test
    void busyE2b() throws Exception {
        rig.failTimes("resumeSandbox", 2, Rig.failure(ErrorCode.E2B_BUSY));
        rig.run(Rig.work(ProjectWork.Kind.WAKE, true));
        save("busy-e2b", PROJECT, "resumeSandbox", "serve");
    }

    @Test
    void keptSandbox() throws Exception {
        rig.failTimes("saveData", 1, Rig.failure(ErrorCode.DATA_NOT_SAVED));
        rig.start(Rig.work(ProjectWork.Kind.RELEASE));
        save("kept-sandbox", PROJECT, "keepSandbox");
    }

    @Test
    void lastingFault() throws Exception {
        rig.failTimes("nextWork", 1, Rig.failure(ErrorCode.INTERNAL_ERROR));
        rig.start();
        save("lasting-fault", PROJECT, "failOpenWork");
    }

    @Test
    void workspaceOutage() throws Exception {
        rig.failTimes("prepareWorkspace", 1, Rig.failure(ErrorCode.SANDBOX_LOST));
        rig.failTimes("createSandbox", 1, Rig.failure(ErrorCode.E2B_DENIED));
        rig.failTimes("saveWorkspace", 1, Rig.failure(ErrorCode.E2B_DENIED));
        rig.failTimes("pauseSandbox", 1, Rig.failure(ErrorCode.E2B_DENIED));
        rig.startWorkspace(
                Rig.workspaceWork(WorkspaceWork.Kind.TEND, "bench"),
                Rig.workspaceWork(WorkspaceWork.Kind.PAUSE, "bench"),
                Rig.workspaceWork(WorkspaceWork.Kind.PAUSE, "bench"));
        save("workspace-outage", WORKSPACE, "discardSandbox", "reportWorkspaceOutage", "releaseUnpausedSandbox");
    }

    @Test
    void failedCommand() throws Exception {
        rig.failTimes("runCommand", 1, Rig.failure(ErrorCode.COMMAND_LOST));
        rig.startWorkspace(Rig.workspaceWork(WorkspaceWork.Kind.RUN, "bench"));
        save("failed-command", WORKSPACE, "endCommand");
    }

    @Test
    void withdrawnCommand() throws Exception {
        rig.on("installInWorkspace", target -> runUntilCancelled());
        rig.startWorkspace(Rig.workspaceWork(WorkspaceWork.Kind.RUN, "bench"));
        await().atMost(Duration.ofSeconds(30)).until(() -> rig.calls.contains("installInWorkspace"));
        rig.cancelRequested = true;
        rig.startWorkspace();
        await().atMost(Duration.ofSeconds(30)).until(() -> rig.calls.contains("endCommand"));
        save("withdrawn-command", WORKSPACE, "isWithdrawn");
    }

    /** The test server never suggests it, so this runs on a real one, which is told to do so early. */
    @Test
    void continueAsNew() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Process server = new ProcessBuilder(
                        "temporal",
                        "server",
                        "start-dev",
                        "--headless",
                        "--disable-config-file",
                        "--ip=127.0.0.1",
                        "--port=" + port,
                        "--namespace=UnitTest",
                        "--dynamic-config-value=frontend.enableServerVersionCheck=false",
                        "--dynamic-config-value=limit.historyCount.suggestContinueAsNew=8")
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(server.inputReader().lines().anyMatch(line -> line.contains("Metrics:")))
                    .isTrue();
            rig.close();
            rig = new Rig(TestEnvironmentOptions.newBuilder()
                    .setUseExternalService(true)
                    .setTarget("127.0.0.1:" + port));
            rig.backOffs.addAll(List.of(Duration.ZERO, Duration.ZERO));
            rig.start(Rig.work(ProjectWork.Kind.PAUSE), Rig.work(ProjectWork.Kind.RELEASE));
            rig.startWorkspace(Rig.workspaceWork(WorkspaceWork.Kind.PAUSE, "bench"));
            start("WebhookWorkflow", "wh_1");
            for (String workflowId : List.of(PROJECT, WORKSPACE, "WebhookWorkflow")) {
                rig.workflow(workflowId).getResult(Object.class);
                String firstRun = rig.workflow(workflowId).describe().getFirstRunId();
                WorkflowExecutionHistory history =
                        rig.temporal.getWorkflowClient().fetchHistory(workflowId, firstRun);
                assertThat(history.getLastEvent().hasWorkflowExecutionContinuedAsNewEventAttributes())
                        .isTrue();
                write("continue-as-new", history);
            }
        } finally {
            rig.close();
            rig = new Rig();
            server.destroyForcibly().waitFor();
        }
    }

    private static void runUntilCancelled() {
        while (true) {
            Activity.getExecutionContext().heartbeat(null);
            LockSupport.parkNanos(10_000_000);
        }
    }

    private void write(String scenario, WorkflowExecutionHistory history) throws Exception {
        Path file = Histories.UNRELEASED.resolve(scenario + "." + Histories.type(history) + ".json");
        Files.writeString(file, Histories.toJson(history));
        WorkflowReplayer.replayWorkflowExecution(Histories.read(file), rig.worker);
    }

    @Test
    void webhook() throws Exception {
        rig.backOffs.addAll(List.of(Duration.ZERO, Duration.ofSeconds(5)));
        start("WebhookWorkflow", "wh_1");
        save("webhook", "WebhookWorkflow", "sendDue");
    }

    private void start(String type, Object input) {
        WorkflowOptions options = WorkflowOptions.newBuilder()
                .setWorkflowId(type)
                .setTaskQueue(ProjectWorkflow.TASK_QUEUE)
                .build();
        rig.temporal.getWorkflowClient().newUntypedWorkflowStub(type, options).start(input);
    }

    /** Saves a workflow and its descendants, and fails if the scenario did not reach these activities. */
    private void save(String scenario, String workflowId, String... reached) throws Exception {
        saveWithChildren(scenario, workflowId);
        assertThat(rig.calls).contains(reached);
    }

    private void saveWithChildren(String scenario, String workflowId) throws Exception {
        try {
            rig.workflow(workflowId).getResult(Object.class);
        } catch (WorkflowFailedException ended) {
            // Failures and cancellations are paths to record too.
        }
        WorkflowExecutionHistory history = rig.temporal.getWorkflowClient().fetchHistory(workflowId);
        write(scenario, history);
        for (HistoryEvent event : history.getEvents()) {
            if (event.hasChildWorkflowExecutionStartedEventAttributes()) {
                saveWithChildren(
                        scenario,
                        event.getChildWorkflowExecutionStartedEventAttributes()
                                .getWorkflowExecution()
                                .getWorkflowId());
            }
        }
    }
}
