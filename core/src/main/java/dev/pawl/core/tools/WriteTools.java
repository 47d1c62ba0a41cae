package dev.pawl.core.tools;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.pawl.core.IdempotencyKeys;
import dev.pawl.core.build.BuildRequest;
import dev.pawl.core.build.BuildService;
import dev.pawl.core.build.FileService;
import dev.pawl.core.build.RestoreRequest;
import dev.pawl.core.imports.ImportRequest;
import dev.pawl.core.imports.ImportService;
import dev.pawl.core.imports.ImportView;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.version.ProjectPaths;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tools that make a version, and return its verdict. */
record WriteTools(BuildService builds, FileService files, ImportService imports, BuildText verdicts) {
    private static final String VERDICT =
            " It makes a version, checks the app in a real browser, and returns the verdict."
                    + " A version that fails is kept for you to fix, while the preview stays on the last one that worked.";
    private static final String CONTENT = "The whole content of the file.";
    private static final String ENCODING = "utf-8 (the default), or base64 for a binary file.";
    private static final String EXECUTABLE = "By default a file keeps its mode.";

    record Write(
            @JsonPropertyDescription(Arguments.PATH) String path,
            @JsonPropertyDescription(CONTENT) String content,
            @JsonPropertyDescription(ENCODING) @Nullable String encoding,
            @JsonPropertyDescription(EXECUTABLE) @Nullable Boolean executable,

            @JsonPropertyDescription(Arguments.BUILD) @Nullable
            Boolean build) {}

    record Edit(
            @JsonPropertyDescription(Arguments.PATH) String path,

            @JsonPropertyDescription(
                    "The exact text to replace, with its indentation and without line numbers. It must be in the file just once, unless replaceAll is true.")
            String oldText,

            @JsonPropertyDescription("What takes its place. Empty to remove it.")
            String newText,

            @JsonPropertyDescription("Replace every occurrence. Default false.") @Nullable
            Boolean replaceAll,

            @JsonPropertyDescription(Arguments.BUILD) @Nullable
            Boolean build) {}

    record File(
            @JsonPropertyDescription(Arguments.PATH) String path,
            @JsonPropertyDescription(CONTENT) String content,
            @JsonPropertyDescription(ENCODING) @Nullable String encoding,
            @JsonPropertyDescription(EXECUTABLE) @Nullable Boolean executable) {}

    record Apply(
            @JsonPropertyDescription("Files to create or overwrite. Others stay as they are.") @Nullable
            List<File> files,

            @JsonPropertyDescription("Paths of files or whole folders to delete.") @Nullable
            List<String> delete,

            @JsonPropertyDescription("npm packages to add to package.json and install, such as zod or zod@3.") @Nullable
            List<String> addPackages,

            @JsonPropertyDescription("Names of npm packages to remove from package.json.") @Nullable
            List<String> removePackages,

            @JsonPropertyDescription(
                    "The version that you last read. If given, the change is refused when a file that it touches has changed since.")
            @Nullable
            Integer baseVersion,

            @JsonPropertyDescription(Arguments.BUILD) @Nullable
            Boolean build,

            @JsonPropertyDescription(Arguments.MESSAGE) @Nullable
            String message) {}

    record Restore(
            @JsonPropertyDescription("The number of the version to go back to.")
            Integer version) {}

    /** It cannot name another project: a model that works for one user must not reach the projects of others. */
    record Import(
            @JsonPropertyDescription("An https clone URL, such as https://github.com/owner/name.") @Nullable
            String gitUrl,

            @JsonPropertyDescription(
                    "With gitUrl: a branch, a tag or a full commit id. By default the repository's main branch.")
            @Nullable
            String ref,

            @JsonPropertyDescription("In place of gitUrl: a zip or tar.gz file in base64.") @Nullable
            String archive,

            @JsonPropertyDescription("Take only this folder, as the project's root.") @Nullable
            String subfolder,

            @JsonPropertyDescription(Arguments.BUILD) @Nullable
            Boolean build) {}

    List<Tool<?>> tools() {
        return List.of(
                new Tool<>(
                        "write_file",
                        Tool.Effect.WRITES,
                        "Create a file, or overwrite one. To change part of a file use edit_file, and to write several use apply_changes."
                                + VERDICT,
                        Write.class,
                        this::write),
                new Tool<>(
                        "edit_file",
                        Tool.Effect.WRITES,
                        "Replace an exact piece of text in a file. It is refused if the text is missing or ambiguous."
                                + VERDICT,
                        Edit.class,
                        this::edit),
                new Tool<>(
                        "apply_changes",
                        Tool.Effect.WRITES,
                        "Write and delete several files, and add or remove npm packages, all at once. Use it to start an app: Pawl installs and starts it by itself. With no arguments, it checks the current files again."
                                + VERDICT,
                        Apply.class,
                        this::apply),
                new Tool<>(
                        "restore",
                        Tool.Effect.WRITES,
                        "Go back to the files and settings of an earlier version, which build_status lists. They become a new version, so nothing is lost. Returns the verdict of its check.",
                        Restore.class,
                        this::restore),
                new Tool<>(
                        "import_project",
                        Tool.Effect.REACHES_OUT,
                        "Replace all files of the project with those of a git repository or an archive." + VERDICT,
                        Import.class,
                        this::importProject));
    }

    private CompletableFuture<ToolResult> write(Tool.Caller caller, Write write) {
        File file = new File(write.path(), write.content(), write.encoding(), write.executable());
        return apply(
                caller,
                new Apply(
                        List.of(file),
                        null,
                        null,
                        null,
                        null,
                        write.build(),
                        "Write " + ProjectPaths.normalize(write.path())));
    }

    private CompletableFuture<ToolResult> apply(Tool.Caller caller, Apply apply) {
        List<BuildRequest.File> written = Objects.requireNonNullElse(apply.files(), List.<File>of()).stream()
                .map(file -> new BuildRequest.File(file.path(), file.content(), file.encoding(), file.executable()))
                .toList();
        BuildRequest request = new BuildRequest(
                written,
                apply.delete(),
                apply.addPackages(),
                apply.removePackages(),
                null,
                apply.baseVersion(),
                null,
                apply.build(),
                apply.message());
        return verdicts.on(
                caller,
                builds.submit(caller.tenant(), caller.project(), request, caller.idempotencyKey(), Duration.ZERO));
    }

    private CompletableFuture<ToolResult> edit(Tool.Caller caller, Edit edit) {
        String path = ProjectPaths.normalize(edit.path());
        TextReplacement replacement =
                new TextReplacement(edit.oldText(), edit.newText(), Boolean.TRUE.equals(edit.replaceAll()));
        Supplier<BuildRequest> change = () -> {
            FileService.Found file = files.find(caller.tenant(), caller.project(), "head", path);
            String text = files.edit(
                    file,
                    replacement.mostGrowth(file.entry().size()),
                    content -> replacement.applyTo(path, ReadTools.textOf(path, content)));
            BuildRequest.File edited = new BuildRequest.File(path, text, null, null);
            return new BuildRequest(List.of(edited), null, null, null, null, null, null, edit.build(), "Edit " + path);
        };
        return verdicts.on(
                caller,
                builds.revise(
                        caller.tenant(),
                        caller.project(),
                        change,
                        IdempotencyKeys.of(caller.idempotencyKey(), edit),
                        Duration.ZERO));
    }

    private CompletableFuture<ToolResult> restore(Tool.Caller caller, Restore restore) {
        return verdicts.on(
                caller,
                builds.restore(
                        caller.tenant(),
                        caller.project(),
                        new RestoreRequest(restore.version()),
                        caller.idempotencyKey(),
                        Duration.ZERO));
    }

    private CompletableFuture<ToolResult> importProject(Tool.Caller caller, Import given) {
        String archive = given.archive();
        if ((given.gitUrl() == null) == (archive == null)) {
            throw Refusal.invalid("Give either gitUrl or archive.");
        }

        ImportService.Destination to = new ImportService.Destination(
                caller.tenant(), caller.project(), caller.idempotencyKey(), Duration.ZERO);
        ImportRequest request =
                new ImportRequest(given.gitUrl(), given.ref(), null, null, given.subfolder(), given.build(), null);
        return (archive == null ? imports.fromSource(to, request) : unpack(to, archive, request))
                .thenCompose(imported -> {
                    ToolText output =
                            new ToolText().line("Imported " + imported.build().fileCount() + " files.");
                    imported.notes().forEach(note -> output.clipped(note, ToolText.MAX_LINE_CHARS));
                    return verdicts.await(caller, imported.build().version(), () -> output);
                });
    }

    private CompletableFuture<ImportView> unpack(ImportService.Destination to, String base64, ImportRequest options) {
        try {
            return imports.fromArchive(to, new ByteArrayInputStream(BuildRequest.base64(base64, "archive")), options);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
