package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectState;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LifecycleTest extends OnEachEngine {
    private static final BuildError ERROR =
            BuildError.of(ErrorCode.SYNTAX_ERROR, "nul \0 é").at("a", 1);

    @BeforeEach
    void submitFirst() {
        submit(write("a", "1"));
    }

    @Test
    void theNewestWaitingBuildSupersedesTheRest() {
        submit(write("a", "2"));
        assertThat(store.builds().takeNewestQueued(id())).contains(2);
        assertThat(build(1).supersededBy()).isEqualTo(2);
        assertThat(store.builds().begin(id(), 1)).isFalse();
        assertThat(store.builds().begin(id(), 2)).isTrue();
    }

    @Test
    void aFailureRollsBackOnlyIfSomethingIsLiveAndAVerdictIsFinal() {
        store.builds().begin(id(), 1);
        store.builds().fail(id(), 1, ERROR);
        pass(submit(write("a", "2")));
        store.builds().begin(id(), submit(write("a", "3")));
        store.builds().fail(id(), 3, ERROR);

        store.builds().fail(id(), 2, ERROR);
        assertThat(store.builds().promote(id(), 3, boot(0), 0)).isFalse();

        assertThat(store.builds().before(id(), 4, 3))
                .extracting(Build::status)
                .containsExactly(BuildStatus.ROLLED_BACK, BuildStatus.READY, BuildStatus.FAILED);
        assertThat(project().liveVersion()).isEqualTo(2);
        assertThat(project().lastError()).isEqualTo(ERROR);
    }

    @Test
    void aWaitingBuildIsCancelledAtOnceAndARunningOneIsAsked() {
        store.builds().cancel(id(), 1);
        assertThat(project().state()).isEqualTo(ProjectState.STOPPED);
        store.builds().begin(id(), submit(write("a", "2")));
        store.builds().cancel(id(), 2);
        assertThat(build(2).cancelRequested()).isTrue();

        store.builds().fail(id(), 2, null);

        assertThat(List.of(build(1), build(2))).extracting(Build::status).containsOnly(BuildStatus.CANCELLED);
    }

    @Test
    void aStalledWorkerIsFencedOut() {
        long stalled = store.projects().nextEpoch(id());
        String sandbox = boot(stalled);
        store.builds().begin(id(), 1);
        long current = store.projects().nextEpoch(id());
        store.sandboxes().unsettle(sandbox, current);

        assertThat(store.builds().promote(id(), 1, sandbox, stalled)).isFalse();
        assertThat(store.sandboxes().release(id(), sandbox, stalled)).isFalse();
        assertThat(store.builds().promote(id(), 1, sandbox, current)).isTrue();
    }

    @Test
    void theStateFollowsTheSandboxAndTheWish() {
        pass(1);
        String sandbox = project().sandbox();
        store.sandboxes().paused(id(), sandbox, 0);
        store.projects().wakeForVisit(id());
        store.sandboxes().resumed(id(), sandbox, 0);
        store.sandboxes().serve(id(), sandbox, 0);
        store.projects().fulfilWish(id(), project().wishNumber());
        store.sandboxes().release(id(), sandbox, 0);

        assertThat(store.events().after(id(), 0, null, Event.Type.PROJECT, 10))
                .extracting(event ->
                        StoredJson.MAPPER.readTree(event.data()).get("state").asString())
                .containsExactly("starting", "running", "paused", "starting", "running", "stopped");
        assertThat(project().sandboxId()).isNull();
    }

    @Test
    void aLaterWishSurvivesTheEndOfAnEarlierOneAndAVisit() {
        store.projects().wish(id(), Wish.WAKE);
        long first = project().wishNumber();
        store.projects().wish(id(), Wish.STOP);
        store.projects().wakeForVisit(id());
        store.projects().fulfilWish(id(), first);
        assertThat(project().wish()).isEqualTo(Wish.STOP);
    }

    @Test
    void anIntentDuringASignalNeedsAnother() {
        Projects.Unsignalled sent = unsignalled().orElseThrow();
        store.projects().nudge(id());
        store.projects().markSignalled(sent);
        store.projects().markSignalled(unsignalled().orElseThrow());
        assertThat(unsignalled()).isEmpty();
    }

    private Optional<Projects.Unsignalled> unsignalled() {
        return store.projects().unsignalled(10_000).stream()
                .filter(due -> due.project().tenant().equals(tenant))
                .findFirst();
    }

    @Test
    void stepsCountAttemptsAndEndWithTheBuild() {
        store.builds().begin(id(), 1);
        store.progress().beginStep(id(), 1, Step.Name.INSTALL);
        store.progress().beginStep(id(), 1, Step.Name.INSTALL);
        store.progress().warn(id(), 1, Collections.nCopies(2, new Warning(Warning.Code.LEGACY_PEER_DEPS, "once")));
        store.faults().record(id(), 2, ERROR);
        // A stalled worker's, which comes late.
        store.faults().record(id(), 2, BuildError.of(ErrorCode.SANDBOX_LOST));
        store.builds().fail(id(), 1, store.faults().explain(id(), 2, ERROR.code()));
        store.progress().beginStep(id(), 1, Step.Name.START);

        assertThat(build(1).steps())
                .extracting(step -> step.name() + " " + step.status() + " " + step.attempts())
                .containsExactly("INSTALL FAILED 2");
        assertThat(build(1).warnings()).hasSize(1);
        assertThat(build(1).error()).isEqualTo(ERROR);
    }

    @Test
    void theIdlestProjectPausesToMakeRoomAndOnlyOne() {
        pass(1);
        String waiting = Hashes.randomToken();
        store.sandboxes().claim(id(), waiting, SandboxRecord.Role.PREVIEW, "template", 0);
        Instant soon = Instant.now().plusSeconds(1);

        Project paused = store.sandboxes().makeRoomFor(waiting, soon).orElseThrow();

        assertThat(store.projects().byId(paused.id()).orElseThrow().wish()).isEqualTo(Wish.PAUSE);
        assertThat(store.sandboxes().makeRoomFor(waiting, soon)).isEmpty();
    }

    @Test
    void aPurgeRemovesTheDataAndLateWritesDoNoHarm() {
        pass(1);
        Project deleted = project();
        store.projects().delete(deleted.id());
        assertThat(store.projects().byPreviewLabel(deleted.previewLabel())).isEmpty();
        assertThat(submit(write("b", "1"))).isEqualTo(1);

        store.projects().purge(deleted.id());
        store.events().log(deleted.id(), 1, Event.LogSource.SERVER, List.of("late"));

        assertThat(store.trees().at(deleted.ref(), 1).all()).isEmpty();
        assertThat(store.events().after(deleted.id(), 0, null, null, 1)).isEmpty();
        assertThat(store.sandboxes()
                        .claim(deleted.id(), Hashes.randomToken(), SandboxRecord.Role.PREVIEW, "template", 0))
                .isEmpty();
    }
}
