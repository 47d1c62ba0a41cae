package dev.pawl.activities.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.activities.WithProject;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.SandboxMarker;
import dev.pawl.domain.command.CommandSpec;
import dev.pawl.domain.version.Change;
import dev.pawl.domain.version.FileChange;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.tenant.Tenants;
import dev.pawl.store.version.Tree;
import dev.pawl.workflows.Target;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** In each test the workspace holds version 1, which has a.txt and b.txt. */
class WorkspaceMergeTest extends WithProject {
    private int command;

    @BeforeEach
    void runACommand() {
        command = store.commands()
                .submit(Tenants.DEFAULT, "shop", new CommandSpec("true", ".", Map.of(), 1), null)
                .command()
                .id();
        boot("bench", SandboxRecord.Role.WORKSPACE);
    }

    @Test
    void changesGoOnTopOfALaterVersionAndARepeatMakesNoOther() {
        submit(false, "b.txt", "theirs");

        for (int attempt = 0; attempt < 2; attempt++) {
            WorkspaceMerge.Result merged = merge(1, Map.of("a.txt", "", "c.txt", "mine"));

            assertThat(merged.head()).isEqualTo(3);
            assertThat(merged.toHead()).extracting(FileChange::path).containsExactly("b.txt");
        }
        assertThat(files(3)).isEqualTo(Map.of("b.txt", "theirs", "c.txt", "mine"));
        assertThat(conflicts()).isEmpty();
    }

    @Test
    void whereBothChangedAFileHeadStaysAndTheWorkspacesSideIsAnArtifact() {
        submit(false, "a.txt", "theirs", "b.txt", "same");

        WorkspaceMerge.Result merged = merge(1, Map.of("a.txt", "mine", "b.txt", "same"));

        assertThat(merged.head()).isEqualTo(2);
        assertThat(merged.toHead()).extracting(FileChange::path).containsExactly("a.txt");
        assertThat(conflicts()).containsExactly("a.txt");
        int artifact = store.artifacts().ofCommand(id, command).getFirst().id();
        assertThat(store.artifacts().slice(id, artifact, 0, 100)).hasValue("mine".getBytes(UTF_8));
    }

    @Test
    void aFileWhereHeadHasAFolderIsAConflict() {
        submit(false, "docs/index.md", "theirs");

        assertThat(merge(1, Map.of("docs", "mine")).head()).isEqualTo(2);
        assertThat(conflicts()).containsExactly("docs");
    }

    @Test
    void aFileThatTheWorkspaceSavedAndThenChangedAgainIsNoConflict() {
        merge(1, Map.of("a.txt", "first"));

        assertThat(files(merge(1, Map.of("a.txt", "second")).head())).containsEntry("a.txt", "second");
        assertThat(conflicts()).isEmpty();
    }

    @Test
    void whatAWriteThatWasCutShortLeftIsNobodysChange() {
        submit(false, "a.txt", "theirs");

        WorkspaceMerge.Result merged = merge(2, Map.of("a.txt", "the"));

        assertThat(merged.head()).isEqualTo(2);
        assertThat(merged.toHead()).extracting(FileChange::path).containsExactly("a.txt");
        assertThat(conflicts()).isEmpty();
    }

    @Test
    void workOfAnOlderEpochStoresNothing() {
        store.sandboxes().unsettle("bench", 9);

        assertThatThrownBy(() -> merge(1, Map.of("a.txt", "late"))).isInstanceOf(BuildFailure.class);
        assertThat(store.projects().byId(id).orElseThrow().headVersion()).isEqualTo(1);
    }

    /** An empty text stands for a deleted file. */
    private WorkspaceMerge.Result merge(int newestOnDisk, Map<String, String> texts) {
        Map<String, Optional<Change.File>> changes = new TreeMap<>();
        texts.forEach((path, text) -> changes.put(
                path,
                Optional.of(new Change.File(path, text.getBytes(UTF_8), false)).filter(_ -> !text.isEmpty())));
        return new WorkspaceMerge(
                        store.commands(),
                        store.transactions(),
                        store.projects(),
                        store.sandboxes(),
                        store.trees(),
                        store.workspaces(),
                        store.artifacts(),
                        store.events(),
                        store.versions())
                .commit(
                        new Target(ref, 1, "bench", 2, Target.Purpose.WORKSPACE, 0),
                        command,
                        new SandboxMarker(1, newestOnDisk, null, null, false),
                        changes);
    }

    private Map<String, String> files(int version) {
        Tree tree = store.trees().at(ref, version);
        Map<String, String> texts = new TreeMap<>();
        tree.all()
                .keySet()
                .forEach(path -> texts.put(path, new String(tree.read(path).orElseThrow(), UTF_8)));
        return texts;
    }

    private List<String> conflicts() {
        return store.commands().get(id, command).orElseThrow().conflicts();
    }
}
