package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.command.Artifact;
import dev.pawl.domain.command.CommandRun;
import dev.pawl.domain.command.CommandSpec;
import dev.pawl.domain.command.CommandStatus;
import dev.pawl.domain.project.Service;
import dev.pawl.domain.project.Wish;
import dev.pawl.domain.version.Change;
import dev.pawl.store.command.Artifacts;
import dev.pawl.store.command.Commands;
import dev.pawl.store.command.Workspace;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.ServiceLabels;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.version.Versions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WorkspaceTest extends OnEachEngine {
    private static final CommandSpec SPEC = new CommandSpec("true", ".", Map.of("KEY", "secret"), 1);

    private final Instant later = Instant.now().plusSeconds(3600);

    /** The database is shared, and an idle workspace would be the first that another test evicts. */
    @AfterEach
    void purgeTheProject() {
        String id = id();
        store.projects().delete(id);
        store.projects().purge(id);
    }

    @Test
    void aCommandBelongsToOneSandboxAndKeepsItsFirstResult() {
        Commands commands = store.commands();
        int command = commands.submit(tenant, NAME, SPEC, new Versions.Idempotency("key", "one"))
                .command()
                .id();
        assertRefused(
                Refusal.Code.IDEMPOTENCY_MISMATCH,
                () -> commands.submit(tenant, NAME, SPEC, new Versions.Idempotency("key", "two")));

        commands.begin(id(), command, "first");
        commands.begin(id(), command, "second");
        Commands.Printed piece = new Commands.Printed(10, "a\0b", "");
        commands.print(id(), command, piece);
        commands.print(id(), command, piece);
        commands.exited(id(), command, new CommandRun.Exit(CommandStatus.COMPLETED, 3, 1));
        commands.end(id(), command, null);
        commands.cancel(id(), command);
        commands.end(id(), command, BuildError.of(ErrorCode.SANDBOX_LOST));

        assertThat(commands.get(id(), command).orElseThrow())
                .extracting(CommandRun::sandbox, CommandRun::status, CommandRun::error)
                .containsExactly("first", CommandStatus.COMPLETED, null);
        assertThat(commands.output(id(), command, 0, 10)).containsExactly(piece);
        assertThat(commands.spec(id(), command)).contains(SPEC);
    }

    @Test
    void longOutputIsStoredInPartsThatSplitNoCharacter() {
        Commands commands = store.commands();
        int command = commands.submit(tenant, NAME, SPEC, null).command().id();
        String text = "a" + "😀".repeat(5000);

        commands.print(id(), command, new Commands.Printed(30_000, text, "b"));

        List<Commands.Printed> parts = commands.output(id(), command, 0, 10);
        assertThat(parts).map(Commands.Printed::offset).containsExactly(29_998L, 29_999L, 30_000L);
        assertThat(parts).map(Commands.Printed::stderr).containsExactly("b", "", "");
        assertThat(parts).map(Commands.Printed::stdout).allMatch(part -> part.endsWith("😀"));
        assertThat(String.join("", parts.stream().map(Commands.Printed::stdout).toList()))
                .isEqualTo(text);
    }

    @Test
    void filesThatAreOfferedTwiceAreStoredOnce() {
        store.attachments().put(tenant, NAME, "a.csv", "text/csv", new byte[] {1});
        store.attachments().put(tenant, NAME, "a.csv", "text/csv", new byte[] {2});
        assertThat(store.attachments().of(id())).hasSize(1);
        assertThat(store.attachments().content(id(), "a.csv").orElseThrow()).containsExactly(2);

        Artifacts artifacts = store.artifacts();
        for (int command = 1; command <= 2; command++) {
            artifacts.keep(id(), null, "empty.txt", new byte[0]);
            artifacts.note(id(), command, "big", Artifact.Status.TOO_LARGE, 1L << 40);
        }
        assertThat(artifacts.before(id(), Integer.MAX_VALUE, 10))
                .extracting(Artifact::path)
                .containsExactly("big", "empty.txt");
        assertThat(artifacts.get(id(), 1).orElseThrow().size()).isZero();

        artifacts.delete(id(), 2);
        artifacts.keep(id(), 3, "next", new byte[1]);
        assertThat(artifacts.ofCommand(id(), 3)).extracting(Artifact::id).containsExactly(3);
    }

    @Test
    void aServiceKeepsItsLabelUntilThatIsRevoked() {
        store.commands().submit(tenant, NAME, SPEC, null);
        Service service = new Service("tool", true, "true", 6060, "/", Map.of(), null);
        String label = store.serviceLabels().of(id(), service);
        assertThat(store.serviceLabels().of(id(), service)).isEqualTo(label);
        assertThat(store.serviceLabels().named(label)).contains(new ServiceLabels.Named(id(), "tool", true));

        store.projects().replaceUrls(id());
        assertThat(store.serviceLabels().named(label)).isEmpty();
    }

    @Test
    void cleanupStopsAWorkspaceThatSleptTooLongAndLeavesThePreviewAlone() {
        store.commands().submit(tenant, NAME, SPEC, null);
        String key = bootWorkspace(store, id());
        store.sandboxes().paused(id(), key, 0);
        SandboxRecord sandbox = store.sandboxes().workspace(id()).orElseThrow();
        assertThat(store.leftovers().expire(sandbox, later))
                .as("while a command waits")
                .isFalse();

        store.commands().cancel(id(), 1);
        assertThat(store.leftovers().expire(sandbox, later)).isTrue();
        store.database()
                .update(id(), handle -> handle.execute("update projects set signalled = intents where id = ?", id()));
        assertThat(store.leftovers().awakeWorkspaces()).contains(project().ref());
        assertThat(store.leftovers().awakeProjects()).doesNotContain(project().ref());

        assertThat(store.workspaces().get(id()).map(Workspace::wish)).contains(Wish.STOP);
        store.workspaces().fulfilWish(id(), 1);
        assertThat(store.workspaces().hasWork(id())).isFalse();
    }

    @Test
    void aWorkspaceKnowsItsOwnVersionsAndIsUnsavedWhileItServes() {
        store.commands().submit(tenant, NAME, SPEC, null);
        Workspaces workspaces = store.workspaces();
        Change change = Change.of(List.of(new Change.File("a.txt", new byte[1], null)), "Edit");
        workspaces.madeVersion(
                id(),
                "key",
                store.versions().submit(tenant, NAME, change, null).build().version());
        assertThat(workspaces.versionsOf(id(), "key", 0)).containsExactly(1);
        assertThat(workspaces.versionsOf(id(), "other", 0)).isEmpty();
        assertThat(workspaces.get(id()).map(Workspace::tendedVersion)).contains(1);

        workspaces.setUnsaved(id(), "key");
        workspaces.setServing(id(), "key");
        workspaces.saved(id());
        assertThat(workspaces.get(id()).map(Workspace::unsaved)).contains("key");
        workspaces.setServing(id(), null);
        workspaces.saved(id());
        assertThat(workspaces.get(id()).map(Workspace::unsaved)).isEmpty();

        Warning warning = new Warning(Warning.Code.CHANGES_NOT_SAVED, "A link");
        store.commands().warn(id(), 0, warning);
        store.commands().warn(id(), 0, warning);
        assertThat(store.events().after(id(), 0, null, Event.Type.NOTICE, 10)).hasSize(1);
    }

    @Test
    void onlyAnIdleWorkspaceIsPausedToMakeRoom(@TempDir Path folder) {
        store.commands().submit(tenant, NAME, SPEC, null);
        // Room is counted over the whole database, so this needs one of its own.
        try (Store own = Store.open(
                "jdbc:sqlite:" + folder.resolve("pawl.db"), Base64.getEncoder().encodeToString(new byte[32]))) {
            own.tenants().addKey(tenant, "key");
            String id =
                    own.commands().submit(tenant, NAME, SPEC, null).project().id();
            bootWorkspace(own, id);
            own.sandboxes().claim(id, "waiting", SandboxRecord.Role.PREVIEW, "template", 0);
            assertThat(own.sandboxes().makeRoomFor("waiting", later)).isEmpty();

            own.commands().cancel(id, 1);
            assertThat(own.sandboxes().makeRoomFor("waiting", later)).isPresent();
            assertThat(own.workspaces().get(id).map(Workspace::wish)).contains(Wish.PAUSE);
        }
    }

    private static String bootWorkspace(Store in, String projectId) {
        String key = Hashes.randomToken();
        in.sandboxes().claim(projectId, key, SandboxRecord.Role.WORKSPACE, "template", 0);
        in.sandboxes().created(key, new SandboxRecord.Access("i" + key, "sandbox.test", null, null));
        return key;
    }
}
