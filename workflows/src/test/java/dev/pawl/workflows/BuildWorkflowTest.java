package dev.pawl.workflows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.build.ErrorCode;
import dev.pawl.workflows.preview.ProjectWork;
import io.temporal.client.WorkflowFailedException;
import io.temporal.failure.ApplicationFailure;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(60)
class BuildWorkflowTest {
    private final Rig rig = new Rig();

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void runsTheStepsInOrderAndPromotes() {
        rig.run(Rig.work(ProjectWork.Kind.BUILD));

        assertThat(rig.buildHistory()).containsExactly("CreateSandbox", "WriteFiles", "Install", "Start", "Preview");
        assertThat(rig.verdict).isEqualTo("ready");
    }

    @Test
    void filesThatCannotRunFailBeforeASandboxIsMade() {
        rig.failInTrial("inspectFiles", ErrorCode.INVALID_PACKAGE_JSON);
        rig.run(Rig.work(ProjectWork.Kind.BUILD));

        assertThat(rig.buildHistory()).isEmpty();
        assertThat(rig.verdict).isEqualTo("INVALID_PACKAGE_JSON");
    }

    @Test
    void aFaultInTheCodeIsNotRetriedAndShowsAsAFailedWorkflow() {
        rig.failInTrial("install", ErrorCode.PACKAGE_NOT_FOUND);
        rig.run(Rig.work(ProjectWork.Kind.BUILD));

        assertThat(rig.calls).containsOnlyOnce("install");
        assertThat(rig.buildHistory()).endsWith("Install", "CompensateReleaseNewSandbox");
        assertThatThrownBy(() -> rig.build().getResult(Void.class))
                .isInstanceOf(WorkflowFailedException.class)
                .cause()
                .hasMessageContaining("PACKAGE_NOT_FOUND");
    }

    @Test
    void aPlatformFaultIsRetried() {
        rig.failTimes("createSandbox", 1, ApplicationFailure.newFailure("503", ErrorCode.E2B_UNAVAILABLE.name()));
        rig.run(Rig.work(ProjectWork.Kind.BUILD));

        assertThat(rig.calls).filteredOn("createSandbox"::equals).hasSize(2);
        assertThat(rig.verdict).isEqualTo("ready");
    }

    @ParameterizedTest
    @CsvSource({
        "createSandbox,CREATE_TIMEOUT",
        "writeFiles,COMMAND_TIMEOUT",
        "install,INSTALL_TIMEOUT",
        "start,START_TIMEOUT",
        "preview,CHECK_UNAVAILABLE"
    })
    void eachTimeoutHasItsOwnErrorAndReleasesTheSandbox(String step, String code) {
        rig.timeOut(step, target -> true);
        rig.run(Rig.work(ProjectWork.Kind.BUILD));

        assertThat(rig.verdict).isEqualTo(code);
        assertThat(rig.buildHistory()).endsWith("CompensateReleaseNewSandbox");
    }

    @Test
    void aLostSandboxIsReplacedWithinBounds() {
        rig.failInTrial("install", ErrorCode.SANDBOX_LOST);
        rig.run(Rig.work(ProjectWork.Kind.BUILD));

        assertThat(rig.buildHistory())
                .filteredOn("CompensateReleaseNewSandbox"::equals)
                .hasSize(3);
        assertThat(rig.targets.stream()
                        .filter(Target::hasSandbox)
                        .map(Target::sandbox)
                        .distinct())
                .hasSize(3);
        assertThat(rig.verdict).isEqualTo("SANDBOX_LOST");
    }

    @Test
    void waitsForThePlanPastTheStepsAttempts() {
        rig.failTimes("createSandbox", 10, Rig.failure(ErrorCode.PLAN_LIMIT));
        rig.run(Rig.work(ProjectWork.Kind.BUILD));

        assertThat(rig.verdict).isEqualTo("ready");
        assertThat(rig.buildHistory()).doesNotContain("CompensateReleaseNewSandbox");
    }

    @Test
    void aReleaseThatFailsStillEndsTheBuildWithItsOwnError() {
        rig.failInTrial("preview", ErrorCode.BLANK_PAGE);
        rig.failInTrial("releaseNewSandbox", ErrorCode.E2B_UNAVAILABLE);
        rig.run(Rig.work(ProjectWork.Kind.BUILD));

        assertThat(rig.verdict).isEqualTo("BLANK_PAGE");
    }
}
