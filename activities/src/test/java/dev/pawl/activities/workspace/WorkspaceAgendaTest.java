package dev.pawl.activities.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.activities.WithProject;
import dev.pawl.domain.command.CommandSpec;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.tenant.Tenants;
import dev.pawl.workflows.workspace.WorkspaceWork;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkspaceAgendaTest extends WithProject {
    @Test
    void commandsRunInOrderAndOneThatHasBegunIsOnlyFollowed() {
        assertThat(next().kind()).isEqualTo(WorkspaceWork.Kind.SLEEP);
        int first = queue();
        queue();
        assertThat(next())
                .extracting(WorkspaceWork::kind, WorkspaceWork::command)
                .containsExactly(WorkspaceWork.Kind.RUN, first);

        boot("bench", SandboxRecord.Role.WORKSPACE);
        store.commands().begin(id, first, "bench");
        assertThat(next())
                .extracting(WorkspaceWork::kind, WorkspaceWork::command)
                .containsExactly(WorkspaceWork.Kind.FOLLOW, first);
    }

    @Test
    void aWaitEndsWhenTheLeaseIsDueHoweverOftenTheWorkflowLooks() throws InterruptedException {
        awake();
        WorkspaceWork first = next();
        Thread.sleep(20);

        assertThat(first.kind()).isEqualTo(WorkspaceWork.Kind.WAIT);
        assertThat(first.waitMillis()).isLessThanOrEqualTo(LEASE.toMillis() / 3);
        assertThat(next().waitMillis()).isLessThan(first.waitMillis());
    }

    @Test
    void aSandboxNearThePlansCapIsRecycledBeforeTheNextCommand() {
        awake();
        store.sandboxes().renewed("bench", true);
        assertThat(next().kind()).isEqualTo(WorkspaceWork.Kind.RECYCLE);

        queue();
        WorkspaceWork recycle = next();
        assertThat(recycle.kind()).isEqualTo(WorkspaceWork.Kind.RECYCLE);

        store.sandboxes().paused(id, "bench", recycle.target().epoch());
        assertThat(next())
                .extracting(WorkspaceWork::kind, WorkspaceWork::paused)
                .containsExactly(WorkspaceWork.Kind.RUN, true);
    }

    @Test
    void aWishToPauseWaitsForCommandsAndKnowsWhatIsUnsaved() {
        awake();
        int command = queue();
        store.workspaces().setUnsaved(id, "bench");
        store.workspaces().wish(id, Wish.PAUSE);
        assertThat(next().kind()).isEqualTo(WorkspaceWork.Kind.RUN);

        store.commands().end(id, command, null);
        assertThat(next())
                .extracting(WorkspaceWork::kind, WorkspaceWork::unsaved, WorkspaceWork::wish)
                .containsExactly(WorkspaceWork.Kind.PAUSE, true, 1L);
    }

    @Test
    void aSandboxOfAnotherTemplateIsStoppedFirstAndADeletedProjectIsLeftAlone() {
        awake();
        queue();
        useTemplate("other");
        assertThat(next().kind()).isEqualTo(WorkspaceWork.Kind.STOP);

        store.projects().delete(id);
        assertThat(next().kind()).isEqualTo(WorkspaceWork.Kind.SLEEP);
    }

    @Test
    void otherWorkTakesTheSandboxFromItsWatcherAtOnce() {
        awake();
        queue();

        long epoch = next().target().epoch();

        assertThat(store.sandboxes().held("bench").orElseThrow().epoch()).isEqualTo(epoch);
    }

    private void awake() {
        store.commands().end(id, queue(), null);
        boot("bench", SandboxRecord.Role.WORKSPACE);
    }

    private int queue() {
        return store.commands()
                .submit(Tenants.DEFAULT, "shop", new CommandSpec("true", ".", Map.of(), 1), null)
                .command()
                .id();
    }

    private WorkspaceWork next() {
        return new WorkspaceAgenda(
                        store.transactions(),
                        store.projects(),
                        store.workspaces(),
                        store.sandboxes(),
                        store.commands(),
                        store.attachments(),
                        recipes,
                        SETTINGS)
                .next(ref);
    }
}
