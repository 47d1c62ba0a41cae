package dev.pawl.workflows;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.preview.ProjectWork;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.failure.ApplicationFailure;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class ProjectWorkflowTest {
    private final Rig rig = new Rig();

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void completesOnceTheProjectIsPaused() {
        rig.run(Rig.work(ProjectWork.Kind.PAUSE));

        assertThat(rig.projectHistory()).containsExactly("SaveData", "PauseSandbox");
    }

    @ParameterizedTest
    @EnumSource(names = {"E2B_DENIED", "SANDBOX_LOST"})
    void aPauseThatIsRefusedOrDestroysTheSandboxReleasesIt(ErrorCode code) {
        rig.failTimes("pauseSandbox", 1, Rig.failure(code));
        rig.run(Rig.work(ProjectWork.Kind.PAUSE));

        assertThat(rig.projectHistory())
                .containsExactly("SaveData", "PauseSandbox", "CompensateReleaseUnpausedSandbox");
    }

    @Test
    void aPauseThatStaysUnavailableIsRetriedAndThenReleased() {
        rig.failTimes("pauseSandbox", 100, ApplicationFailure.newFailure("503", ErrorCode.PAUSE_FAILED.name()));
        rig.run(Rig.work(ProjectWork.Kind.PAUSE));

        assertThat(rig.calls).filteredOn("pauseSandbox"::equals).hasSize(4);
        assertThat(rig.projectHistory())
                .containsExactly("SaveData", "PauseSandbox", "CompensateReleaseUnpausedSandbox");
    }

    @ParameterizedTest
    @EnumSource(names = {"E2B_BUSY", "RESUME_REFUSED"})
    void aSandboxIsNotDiscardedForALastingRefusalToResumeIt(ErrorCode code) {
        rig.failTimes("resumeSandbox", 1000, Rig.failure(code));
        rig.run(Rig.work(ProjectWork.Kind.WAKE, true));

        assertThat(rig.projectHistory()).containsOnly("ResumeSandbox");
        assertThat(rig.calls).contains("reportOutage");
    }

    @Test
    void aPauseWaitsTwoMinutesForE2bBeforeTheSandboxIsReleased() {
        rig.failTimes("pauseSandbox", 1000, Rig.failure(ErrorCode.E2B_BUSY));
        rig.run(Rig.work(ProjectWork.Kind.PAUSE));

        assertThat(rig.calls).filteredOn("pauseSandbox"::equals).hasSizeBetween(20, 25);
        assertThat(rig.projectHistory()).startsWith("SaveData").endsWith("CompensateReleaseUnpausedSandbox");
    }

    @Test
    void aPauseThatTimesOutIsReleased() {
        rig.timeOut("pauseSandbox", target -> true);
        rig.run(Rig.work(ProjectWork.Kind.PAUSE));

        assertThat(rig.projectHistory())
                .containsExactly("SaveData", "PauseSandbox", "CompensateReleaseUnpausedSandbox");
    }

    @Test
    void aWakeThatFindsTheLiveVersionNeedsNoBrowser() {
        rig.needs = new Needs(1, false, false, false);
        rig.run(Rig.work(ProjectWork.Kind.WAKE, true));

        assertThat(rig.calls)
                .containsSubsequence("resumeSandbox", "writeFiles", "confirm", "serve")
                .doesNotContain("preview");
    }

    @Test
    void aWakeWhoseServerCannotBeConfirmedInTimeReplacesTheSandbox() {
        rig.needs = new Needs(1, false, false, false);
        rig.timeOut("confirm", target -> target.sandbox().equals("old"));
        rig.run(Rig.work(ProjectWork.Kind.WAKE, true));

        assertThat(rig.projectHistory())
                .startsWith("ResumeSandbox", "SaveData", "CompensateDiscardSandbox", "CreateSandbox");
        assertThat(rig.calls).contains("serve");
    }

    @Test
    void aSandboxThatWillNotPauseBeforeItsCapIsReplaced() {
        rig.failTimes("pauseSandbox", 1, Rig.failure(ErrorCode.E2B_DENIED));
        rig.run(Rig.work(ProjectWork.Kind.RECYCLE));

        assertThat(rig.projectHistory())
                .startsWith("SaveData", "PauseSandbox", "CompensateReleaseUnpausedSandbox", "CreateSandbox");
    }

    @Test
    void aTerminatedBuildIsRolledBack() {
        rig.run(Rig.work(ProjectWork.Kind.ABANDON));

        assertThat(rig.projectHistory()).startsWith("CompensateRestoreLiveVersion");
        assertThat(rig.verdict).isEqualTo("WORKFLOW_TERMINATED");
    }

    /** Otherwise a stalled worker's stale task could fail a build that is running. */
    @Test
    void aBuildIsGivenUpOnlyAfterTemporalHasAcceptedTheTask() {
        AtomicBoolean accepted = new AtomicBoolean();
        rig.on(
                "failBuild",
                none -> accepted.set(
                        rig.temporal.getWorkflowClient().fetchHistory(Rig.PROJECT.workflowId()).getEvents().stream()
                                .anyMatch(HistoryEvent::hasWorkflowTaskCompletedEventAttributes)));

        rig.run(Rig.work(ProjectWork.Kind.ABANDON, true));

        assertThat(accepted).isTrue();
        assertThat(rig.verdict).isEqualTo("WORKFLOW_TERMINATED");
    }

    @Test
    void aSignalDuringTheLastLookIsNotLost() {
        AtomicBoolean first = new AtomicBoolean(true);
        rig.on("nextWork", none -> {
            if (first.getAndSet(false)) {
                rig.lookAgain();
            }
        });
        rig.run();

        assertThat(rig.calls).filteredOn("nextWork"::equals).hasSizeGreaterThan(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"PAUSE", "RELEASE", "WAKE"})
    void aSandboxWhoseDataIsNotSavedIsNeverReleased(ProjectWork.Kind kind) {
        List.of("saveData", "pauseSandbox", "writeFiles")
                .forEach(step -> rig.failTimes(step, 1, Rig.failure(ErrorCode.E2B_DENIED)));

        rig.run(Rig.work(kind));

        assertThat(rig.projectHistory())
                .contains("CompensateKeepSandbox")
                .noneMatch(step -> step.matches(".*(Release|Discard|Create).*"));
    }
}
