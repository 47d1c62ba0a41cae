package dev.pawl.activities.data;

import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.core.sandbox.DataClient;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.SidecarException;
import dev.pawl.core.sandbox.StagedFiles;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.data.DataRules;
import dev.pawl.domain.data.DataSave;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.data.DataChunks;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.version.Trees;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Takes a sandbox's data to the store. Only the chunks that the last save lacks are sent. */
@Named
record DataSaver(DataSaves saves, Sandboxes sandboxes, Projects projects, Trees trees, RecipeCache recipes) {
    /** The sandbox applies the limits. These stop one that has been tampered with. */
    private static final long MOST_BYTES_SENT = 2 * Limits.DATA_BYTES;

    private static final int MOST_FILES = 2 * Limits.DATA_FILES;

    /** What was found, and the store's latest save after it. */
    record Outcome(DataClient.Status status, DataSave save, List<String> left) {}

    Outcome save(ProjectRef project, SandboxRecord sandbox, SandboxHandle handle, boolean hold) {
        DataSave base = saves.latest(DataOwner.of(sandbox));
        DataClient.Captured found;
        try {
            found = compare(project, sandbox, handle, base, hold);
        } catch (SidecarException e) {
            throw e.code() == ErrorCode.DATA_NOT_SAVED ? leftUnsaved(sandbox, e) : e;
        }
        if (found.status() != DataClient.Status.CHANGED) {
            if (found.status() == DataClient.Status.OLDER_DISK) {
                require(saves.mayFollow(sandbox, base));
            }
            return new Outcome(found.status(), base, found.left());
        }
        try {
            return store(sandbox, base, handle, found);
        } catch (E2bException e) {
            throw leftUnsaved(sandbox, e);
        }
    }

    private RuntimeException leftUnsaved(SandboxRecord sandbox, RuntimeException fault) {
        sandboxes.moveData(sandbox, SandboxRecord.Data.UNSAVED, 0);
        return fault;
    }

    private Outcome store(SandboxRecord sandbox, DataSave base, SandboxHandle handle, DataClient.Captured found) {
        Map<String, DataFile> files = new HashMap<>();
        saves.files(DataOwner.of(sandbox), base).forEach(file -> files.put(file.path(), file));
        sendChunks(sandbox, base, handle.data(sandbox.epoch()), found, files);
        found.removed().forEach(files::remove);
        found.changed().forEach(file -> files.put(file.path(), file));
        require(files.size() <= MOST_FILES
                && files.values().stream().mapToLong(DataFile::size).sum() <= 2 * MOST_BYTES_SENT);
        DataSave save = new DataSave(
                base.number() + 1,
                found.token(),
                found.version(),
                files.size(),
                found.left().size(),
                Instant.now());
        require(saves.add(sandbox, base, save, found.changed(), found.removed()));
        return new Outcome(found.status(), save, found.left());
    }

    DataClient.Captured compare(
            ProjectRef project, SandboxRecord sandbox, SandboxHandle handle, DataSave save, boolean hold) {
        DataClient client = handle.data(sandbox.epoch());
        DataRules rules = rules(project, sandbox);
        DataClient.Captured found = client.capture(save, rules, hold, null);
        if (found.status() == DataClient.Status.NEEDS_SOURCES) {
            StringBuilder records = new StringBuilder();
            trees.at(project, found.version())
                    .all()
                    .forEach((path, file) -> records.append(StagedFiles.record(path, file)));
            found = client.capture(save, rules, hold, new DataClient.Sources(found.version(), records.toString()));
        }
        require(found.status() != DataClient.Status.NEEDS_SOURCES);
        return found;
    }

    /** The live version's, also during a trial, so that a rollback looks at the files that its checkpoint did. */
    DataRules rules(ProjectRef project, SandboxRecord sandbox) {
        int live = projects.byId(project.id()).map(Project::liveVersion).orElse(0);
        return sandbox.role() == SandboxRecord.Role.WORKSPACE
                ? DataRules.WORKSPACE
                : DataRules.ofPreview(recipes.settings(project, live).dataPaths());
    }

    private void sendChunks(
            SandboxRecord sandbox,
            DataSave base,
            DataClient client,
            DataClient.Captured found,
            Map<String, DataFile> before) {
        Map<String, List<String>> pathsByHash = new HashMap<>();
        for (DataFile file : found.changed()) {
            Set<String> hashes = new HashSet<>(file.chunks());
            Optional.ofNullable(before.get(file.path()))
                    .ifPresent(stored -> stored.chunks().forEach(hashes::remove));
            hashes.forEach(hash ->
                    pathsByHash.computeIfAbsent(hash, _ -> new ArrayList<>()).add(file.path()));
        }
        long bytes = 0;
        for (String pack : found.packs()) {
            List<DataChunks.Chunk> chunks = new ArrayList<>();
            for (byte[] content : client.readPack(pack)) {
                String hash = Hashes.sha256(content);
                Stream.ofNullable(pathsByHash.remove(hash))
                        .flatMap(List::stream)
                        .forEach(path -> chunks.add(new DataChunks.Chunk(path, hash, content)));
            }
            bytes += chunks.stream().mapToLong(chunk -> chunk.content().length).sum();
            require(bytes <= MOST_BYTES_SENT && saves.prepare(sandbox, base, chunks));
        }
        require(pathsByHash.isEmpty());
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new E2bException(
                    E2bException.Kind.CONFLICT,
                    "The data could not be saved in one piece. Other work may have come first.");
        }
    }
}
