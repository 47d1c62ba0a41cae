package dev.pawl.workflows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.preview.ProjectWork;
import io.temporal.activity.Activity;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.failure.ApplicationFailure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class IterationWorkflowTest {
    private final Rig rig = new Rig();

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void anEditThatNeedsNoInstallOrRestartIsOnlyChecked() {
        rig.needs = new Needs(1, true, false, false);
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));

        assertThat(rig.calls)
                .containsSubsequence("writeFiles", "preview", "promote")
                .doesNotContain("install", "start", "createSandbox");
        assertThat(rig.verdict).isEqualTo("ready");
    }

    @Test
    void aBrokenEditIsRolledBackAndCheckedBeforeItsVerdict() {
        rig.failInTrial("preview", ErrorCode.MISSING_EXPORT);
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));

        assertThat(rig.calls)
                .containsSubsequence(
                        "preview", "restoreLiveVersion", "install", "start", "preview", "serve", "failBuild");
        assertThat(rig.buildHistory()).contains("CompensateRestoreLiveVersion");
        assertThat(rig.targets)
                .filteredOn(target -> target.purpose() == Target.Purpose.ROLLBACK)
                .isNotEmpty()
                .allMatch(target -> target.version() == 1 && target.epoch() == 11);
        assertThat(rig.verdict).isEqualTo("MISSING_EXPORT");
    }

    @ParameterizedTest
    @CsvSource({
        "writeFiles,COMMAND_TIMEOUT",
        "install,INSTALL_TIMEOUT",
        "start,START_TIMEOUT",
        "preview,CHECK_UNAVAILABLE"
    })
    void eachTimeoutRollsBack(String step, String code) {
        rig.timeOut(step, target -> target.purpose() == Target.Purpose.TRIAL);
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));

        assertThat(rig.verdict).isEqualTo(code);
        assertThat(rig.buildHistory()).contains("CompensateRestoreLiveVersion");
    }

    @Test
    void aResumeThatTimesOutReplacesTheSandbox() {
        rig.timeOut("resumeSandbox", target -> true);
        rig.run(Rig.work(ProjectWork.Kind.ITERATE, true));

        assertThat(rig.buildHistory())
                .startsWith("ResumeSandbox", "SaveData", "CompensateDiscardSandbox", "CreateSandbox");
        assertThat(rig.verdict).isEqualTo("ready");
    }

    @Test
    void aRollbackThatFailsReplacesTheSandbox() {
        rig.on("preview", target -> {
            if (target.sandbox().equals("old")) {
                throw Rig.failure(ErrorCode.RUNTIME_ERROR);
            }
        });
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));

        assertThat(rig.buildHistory())
                .containsSubsequence(
                        "CompensateRestoreLiveVersion", "CompensateDiscardSandbox", "CreateSandbox", "Preview");
        assertThat(rig.calls).containsSubsequence("serve", "failBuild");
    }

    @Test
    void aReplacementThatFailsIsReportedAndLeavesNothing() {
        rig.failTimes("preview", 3, Rig.failure(ErrorCode.RUNTIME_ERROR));
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));

        assertThat(rig.calls)
                .containsSubsequence("discardSandbox", "releaseNewSandbox", "reportOutage", "failBuild")
                .doesNotContain("serve");
    }

    @Test
    void aLostSandboxDoesNotFailTheVersion() {
        rig.failTimes("install", 1, Rig.failure(ErrorCode.SANDBOX_LOST));
        rig.run(Rig.work(ProjectWork.Kind.ITERATE));

        assertThat(rig.buildHistory()).containsSubsequence("CompensateDiscardSandbox", "CreateSandbox");
        assertThat(rig.verdict).isEqualTo("ready");
    }

    @Test
    void workersThatDieDoNotFailTheVersion() {
        rig.fallSilent("install", 5);

        rig.run(Rig.work(ProjectWork.Kind.ITERATE));

        assertThat(rig.verdict).isEqualTo("ready");
    }

    @Test
    void aDeployOfManyWorkersDoesNotFailTheVersion() {
        rig.failTimes("install", 12, Failures.workerStopped());

        rig.run(Rig.work(ProjectWork.Kind.ITERATE));

        assertThat(rig.verdict).isEqualTo("ready");
    }

    @Test
    void cancellingRollsBack() {
        startAndStayInTheInstall();
        rig.cancelRequested = true;
        rig.lookAgain();
        await().atMost(Duration.ofSeconds(60)).until(() -> rig.verdict != null);

        assertThat(rig.verdict).isEqualTo("cancelled");
        assertThat(rig.calls).containsSubsequence("install", "restoreLiveVersion", "preview", "serve", "failBuild");
    }

    @Test
    void cancellingTheProjectsWorkflowLeavesTheBuildTimeToRollBack() {
        startAndStayInTheInstall();
        rig.workflow(Rig.PROJECT.workflowId()).cancel();
        await().atMost(Duration.ofSeconds(60)).until(() -> rig.verdict != null);

        assertThat(rig.verdict).isEqualTo("cancelled");
        assertThat(rig.calls).contains("restoreLiveVersion", "serve");
    }

    @Test
    void aCancellationDuringTheCheckRollsBack() {
        cancelDuringTheCheck();

        assertThat(rig.verdict).isEqualTo("cancelled");
        assertThat(rig.calls).contains("restoreLiveVersion").doesNotContain("promote");
    }

    @Test
    void aCancellationThatOvertakesAPromotionUndoesNothing() {
        // As left by a workflow task that Temporal discarded.
        rig.verdict = "ready";
        cancelDuringTheCheck();

        assertThat(rig.calls).contains("promote").doesNotContain("restoreLiveVersion", "failBuild");
    }

    private void cancelDuringTheCheck() {
        rig.on("preview", target -> {
            if (target.purpose() == Target.Purpose.TRIAL) {
                rig.build().cancel();
                // The test server stalls if an activity ends while its cancellation is being recorded.
                await().until(() -> rig.temporal.getWorkflowClient().fetchHistory(rig.buildId()).getEvents().stream()
                        .anyMatch(HistoryEvent::hasActivityTaskCancelRequestedEventAttributes));
            }
        });
        rig.start(Rig.work(ProjectWork.Kind.ITERATE));
        await().atMost(Duration.ofSeconds(50))
                .until(() -> rig.calls.contains("promote") || "cancelled".equals(rig.verdict));
    }

    private void startAndStayInTheInstall() {
        rig.on("install", target -> {
            while (target.purpose() == Target.Purpose.TRIAL) {
                Activity.getExecutionContext().heartbeat(null);
                LockSupport.parkNanos(10_000_000);
            }
        });
        rig.start(Rig.work(ProjectWork.Kind.ITERATE));
        await().atMost(Duration.ofSeconds(60)).until(() -> rig.calls.contains("install"));
    }

    @Test
    void eachKindOfCallOutlastsAnOutageOfTheStoreThatUsesUpItsAttempts() {
        rig.needs = new Needs(1, true, false, false);
        for (String activity : List.of("nextWork", "promote")) {
            rig.failTimes(activity, 3, Failures.storeDown());
        }
        ApplicationFailure atOnce = Failures.storeDown();
        atOnce.setNextRetryDelay(Duration.ofMillis(1));
        for (String activity : List.of("writeFiles", "preview")) {
            rig.failTimes(activity, 30, atOnce);
        }

        rig.run(Rig.work(ProjectWork.Kind.ITERATE));

        assertThat(rig.verdict).isEqualTo("ready");
        assertThat(rig.calls).filteredOn("preview"::equals).hasSize(31);
    }
}
