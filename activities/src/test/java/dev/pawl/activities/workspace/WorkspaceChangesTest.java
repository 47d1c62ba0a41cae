package dev.pawl.activities.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.core.sandbox.WorkspaceClient;
import dev.pawl.domain.Limits;
import dev.pawl.domain.version.FileEntry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkspaceChangesTest {
    private static final Map<String, FileEntry> BEFORE = Map.of(
            "logo.png", new FileEntry("hash-of-logo", 1, false),
            "notes.md", new FileEntry("hash-of-notes", 1, false),
            "old.txt", new FileEntry("hash-of-old", 1, false));

    @Test
    void aNewFolderIsTakenWholeOrNotAtAll() {
        List<WorkspaceClient.Found> generated = IntStream.range(0, 5000)
                .mapToObj(number -> file("gen/" + number, 1, null))
                .toList();

        WorkspaceChanges changes = of(List.of(), List.of(List.of(file("a.txt", 1, null)), generated));

        assertThat(changes.files).containsOnlyKeys("a.txt");
        assertThat(changes.warnings).singleElement().asString().contains("(5000 in all): gen/0, ");
    }

    @Test
    void aFileThatMayHaveMovedToWhereNoVersionHasItIsNotDeleted() {
        List<WorkspaceClient.Found> tooLarge = List.of(
                file("big/notes.md", Limits.FILE_BYTES + 1, null),
                new WorkspaceClient.Found("big/link", 1, false, "hash-of-logo"));

        assertThat(of(List.of("logo.png", "notes.md", "old.txt"), List.of(tooLarge)).files)
                .containsExactly(Map.entry("old.txt", Optional.empty()));
    }

    @Test
    void theLockfileThatPawlWroteIsNoChangeUntilItDiffers() {
        assertThat(of(List.of(), List.of(List.of(file("package-lock.json", 1, "pawls")))).files)
                .isEmpty();
        assertThat(of(List.of(), List.of(List.of(file("package-lock.json", 1, "other")))).files)
                .containsOnlyKeys("package-lock.json");
    }

    @Test
    void aFileThatCouldNotBeReadIsNamed() {
        WorkspaceChanges changes = of(List.of(), List.of(List.of(file("locked", 1, null))));

        assertThat(changes.files).isEmpty();
        assertThat(changes.warnings).singleElement().asString().contains("(1 in all): locked.");
    }

    private static WorkspaceClient.Found file(String path, long size, String hash) {
        return new WorkspaceClient.Found(path, size, true, hash);
    }

    private static WorkspaceChanges of(List<String> deleted, List<List<WorkspaceClient.Found>> added) {
        return new WorkspaceChanges(
                new WorkspaceClient.Scan(List.of(), deleted, added, List.of(), 0, List.of(), Map.of(), List.of()),
                BEFORE,
                Map.of("package-lock.json", "pawls"),
                _ -> false,
                (paths, _) -> paths.stream()
                        .filter(path -> !path.equals("locked"))
                        .map(path -> new WorkspaceClient.Content(path, new byte[1], false))
                        .toList());
    }
}
