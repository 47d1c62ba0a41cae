package dev.pawl.activities.preview;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.activities.WithProject;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.tenant.Tenants;
import dev.pawl.workflows.preview.ProjectWork;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProjectAgendaTest extends WithProject {
    @Test
    void aProjectWithNothingToDoSleepsAndWishesNeedALiveVersion() {
        assertThat(next().kind()).isEqualTo(ProjectWork.Kind.SLEEP);

        store.projects().wish(id, Wish.WAKE);
        assertThat(next())
                .extracting(ProjectWork::kind, ProjectWork::wish)
                .containsExactly(ProjectWork.Kind.NOTHING, 1L);
    }

    @Test
    void theNewestWaitingBuildSupersedesTheOthersAndEachLookHasALaterEpoch() {
        int older = submit(true, "a.txt", "two");
        int newest = submit(true, "a.txt", "three");

        ProjectWork work = next();

        assertThat(work)
                .extracting(ProjectWork::kind, ProjectWork::version)
                .containsExactly(ProjectWork.Kind.BUILD, newest);
        assertThat(store.builds().get(id, older).orElseThrow().status()).isEqualTo(BuildStatus.SUPERSEDED);
        assertThat(next().epoch()).as("past the epoch of its compensation").isGreaterThan(work.epoch() + 1);
    }

    @Test
    void anEditUsesTheLiveSandboxUnlessItsTemplateDiffers() {
        goLive();
        submit(true, "a.txt", "three");
        assertThat(next())
                .extracting(ProjectWork::kind, ProjectWork::sandbox)
                .containsExactly(ProjectWork.Kind.ITERATE, "live");

        useTemplate("other");
        assertThat(next().kind()).isEqualTo(ProjectWork.Kind.BUILD);
    }

    @Test
    void aBuildThatWasLeftRunningIsUndoneBeforeTheNext() {
        int left = submit(true, "a.txt", "two");
        store.builds().begin(id, left);
        submit(true, "a.txt", "three");

        assertThat(next())
                .extracting(ProjectWork::kind, ProjectWork::version)
                .containsExactly(ProjectWork.Kind.ABANDON, left);
    }

    @Test
    void anAwakeSandboxIsWatchedRepairedRecycledOrPaused() {
        goLive();
        assertThat(next().kind()).isEqualTo(ProjectWork.Kind.WAIT);

        store.sandboxes().doubt("live", 0);
        assertThat(next().kind()).isEqualTo(ProjectWork.Kind.WAKE);

        store.sandboxes().renewed("live", true);
        assertThat(next().kind()).isEqualTo(ProjectWork.Kind.RECYCLE);

        store.versions().configure(Tenants.DEFAULT, "shop", same -> same, 0);
        assertThat(next().kind()).isEqualTo(ProjectWork.Kind.PAUSE);
    }

    @Test
    void aSandboxOfNoUseGoesFirstAndADeletedProjectLosesAllOfThemBeforeItsData() {
        goLive();
        boot("bench", SandboxRecord.Role.WORKSPACE);
        boot("spare", SandboxRecord.Role.PREVIEW);
        submit(true, "a.txt", "three");
        assertThat(releaseNext()).isEqualTo("spare");

        store.projects().delete(id);
        assertThat(List.of(releaseNext(), releaseNext())).containsExactlyInAnyOrder("live", "bench");
        assertThat(next().kind()).isEqualTo(ProjectWork.Kind.PURGE);
    }

    private String releaseNext() {
        ProjectWork work = next();
        assertThat(work.kind()).isEqualTo(ProjectWork.Kind.RELEASE);
        store.sandboxes().release(id, work.sandbox(), work.epoch());
        return work.sandbox();
    }

    private void goLive() {
        int version = submit(true, "a.txt", "two");
        boot("live", SandboxRecord.Role.PREVIEW);
        store.builds().begin(id, version);
        store.builds().promote(id, version, "live", 0);
        store.sandboxes().settle("live", 0);
    }

    private ProjectWork next() {
        return new ProjectAgenda(store.transactions(), store.projects(), store.sandboxes(), store.builds(), recipes)
                .next(ref);
    }
}
