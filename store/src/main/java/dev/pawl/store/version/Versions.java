package dev.pawl.store.version;

import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.project.SettingsRules;
import dev.pawl.domain.version.Change;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.domain.version.SecretFiles;
import dev.pawl.store.build.Builds;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.project.StoredSettings;
import dev.pawl.store.tenant.Quotas;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Makes versions. Each call stores all of its request, with the intent to build it, or throws and stores nothing. */
public record Versions(
        Database database,
        Cipher cipher,
        Projects projects,
        Builds builds,
        Trees trees,
        Blobs blobs,
        Events events,
        Quotas quotas) {
    /** Past this many paths, one read of the whole tree is quicker than a query for each. */
    private static final int FEW_PATHS = 100;

    /** Lets a caller repeat a request. The same key with another request is refused. */
    public record Idempotency(String key, String requestHash) {}

    public record Accepted(Project project, Build build) {}

    /** A project's new settings, and the build that checks them if they made a version. */
    public record Configured(Project project, @Nullable Build build) {}

    /** Makes the project if it is new. */
    public Accepted submit(String tenant, String name, Change change, @Nullable Idempotency idempotency) {
        return submit(tenant, name, change, UnaryOperator.identity(), idempotency);
    }

    /** Changes the files and the settings in one version. */
    public Accepted submit(
            String tenant,
            String name,
            Change change,
            UnaryOperator<Settings> edit,
            @Nullable Idempotency idempotency) {
        return database.write(handle -> {
            Project project = projects.obtain(handle, tenant, name);
            return once(handle, project, idempotency, () -> {
                int base = change.onLive() ? liveVersion(project) : project.headVersion();
                return append(handle, project, base, change, edit);
            });
        });
    }

    /** What an earlier request with this key made. */
    public Optional<Accepted> repeated(Project project, @Nullable Idempotency idempotency) {
        return Optional.ofNullable(idempotency)
                .flatMap(key -> database.read(handle -> earlier(handle, project, key)))
                .flatMap(version -> builds.get(project.id(), version))
                .map(build -> new Accepted(project, build));
    }

    /** Makes a new version with the files and settings of an old one. */
    public Accepted restore(String projectId, int version, @Nullable Idempotency idempotency) {
        return database.write(projectId, handle -> {
            Project project = projects.present(projectId)
                    .orElseThrow(() -> new Refusal(Refusal.Code.PROJECT_NOT_FOUND, "The project was deleted."));
            Change change = Change.of(List.of(), "Restore version " + version);
            return once(
                    handle,
                    project,
                    idempotency,
                    () -> append(handle, project, version, change, UnaryOperator.identity()));
        });
    }

    /** Makes the project if it is new. Settings that differ make a version, once there are files. */
    public Configured configure(
            String tenant, String name, UnaryOperator<Settings> edit, @Nullable Integer pauseAfterSeconds) {
        return database.write(handle -> {
            Project project = projects.obtain(handle, tenant, name);
            Settings before = projects.settings(project.id());
            Settings after = edited(before, edit);
            if (pauseAfterSeconds != null) {
                projects.setPauseAfter(project.id(), pauseAfterSeconds);
            }
            Build build = null;
            if (project.headVersion() == 0) {
                projects.set(project.id(), "settings = ?", (Object) cipher.seal(after, project.id()));
                if (!after.services().equals(before.services())) {
                    projects.nudge(project.id());
                }
            } else if (!after.equals(before)) {
                int version = append(
                        handle,
                        project,
                        project.headVersion(),
                        Change.of(List.of(), "Change the settings"),
                        _ -> after);
                build = builds.get(project.id(), version).orElseThrow();
            }
            return new Configured(projects.byId(project.id()).orElseThrow(), build);
        });
    }

    public Settings settings(String projectId, int version) {
        return held(projectId, version).settings();
    }

    private StoredSettings.Held held(String projectId, int version) {
        return projects.storedSettings().of(projectId, version).orElseThrow(() -> noSuchVersion(version));
    }

    private static Settings edited(Settings before, UnaryOperator<Settings> edit) {
        Settings after = edit.apply(before);
        return after.equals(before) ? before : SettingsRules.check(after);
    }

    private Accepted once(Handle handle, Project project, @Nullable Idempotency idempotency, Supplier<Integer> append) {
        int version = idempotency == null
                ? append.get()
                : earlier(handle, project, idempotency).orElseGet(() -> {
                    int made = append.get();
                    handle.execute(
                            "update builds set idempotency_key = ?, request_hash = ? where project = ? and version = ?",
                            idempotency.key(),
                            idempotency.requestHash(),
                            project.id(),
                            made);
                    return made;
                });
        return new Accepted(
                projects.byId(project.id()).orElseThrow(),
                builds.get(project.id(), version).orElseThrow());
    }

    private static Optional<Integer> earlier(Handle handle, Project project, Idempotency idempotency) {
        return handle.select(
                        "select version, request_hash from builds where project = ? and idempotency_key = ?",
                        project.id(),
                        idempotency.key())
                .map((row, context) -> {
                    if (!idempotency.requestHash().equals(row.getString("request_hash"))) {
                        throw new Refusal(
                                Refusal.Code.IDEMPOTENCY_MISMATCH,
                                "This Idempotency-Key made version " + row.getInt("version")
                                        + " from a different request.");
                    }
                    return row.getInt("version");
                })
                .findOne();
    }

    private int append(Handle handle, Project project, int base, Change change, UnaryOperator<Settings> edit) {
        StoredSettings.Held inherited = project.headVersion() == 0 && base == 0 ? null : held(project.id(), base);
        Settings settings = edited(inherited == null ? projects.settings(project.id()) : inherited.settings(), edit);
        Integer holder = inherited != null && settings.equals(inherited.settings()) ? inherited.holder() : null;

        VersionDraft draft = draft(project, base, change);
        List<FileChange> changes = draft.changes();
        refuseConflicts(project, change, changes);

        Optional<Build> head = builds.get(project.id(), project.headVersion());
        long fileCount = head.map(Build::fileCount).orElse(0) + growth(changes, file -> 1L);
        long totalBytes = head.map(Build::totalBytes).orElse(0L) + growth(changes, FileEntry::size);
        Limits.check(fileCount, Limits.FILES, "The number of files in the project");
        Limits.check(totalBytes, Limits.PROJECT_BYTES, "The size of the project in bytes");
        checkSecretFiles(project, changes);
        if (fileCount == 0) {
            throw new Refusal(Refusal.Code.INVALID_CHANGE, "The project would have no files. Send some in files.");
        }

        int version = project.headVersion() + 1;
        BuildStatus status = change.build() ? BuildStatus.QUEUED : BuildStatus.STORED;
        byte[] encrypted = holder == null ? cipher.seal(settings, project.id()) : new byte[0];
        SortedMap<String, Change.File> contents = draft.newContents(changes);
        String tenant = project.ref().tenant();
        quotas.checkNewBytes(
                tenant,
                encrypted.length
                        + contents.values().stream()
                                .mapToLong(Change.File::size)
                                .sum());
        if (change.build()) {
            quotas.checkNewBuild(tenant);
        }
        blobs.put(handle, tenant, contents);
        trees.append(handle, project.id(), version, changes);
        handle.execute(
                """
                insert into builds (project, version, status, message, settings, settings_version, file_count, total_bytes, created_at)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                project.id(),
                version,
                status,
                change.message(),
                encrypted,
                holder,
                fileCount,
                totalBytes,
                Database.now());
        events.build(project.id(), version, status);
        if (change.build()) {
            handle.execute(
                    "update builds set trace = ? where project = ? and version = ?",
                    database.witness().traceOfNewBuild(),
                    project.id(),
                    version);
            // A build is a later word than a pause or stop that has not happened yet.
            projects.intend(
                    project.id(),
                    "head_version = ?, settings = ?, wish = nullif(nullif(wish, 'PAUSE'), 'STOP')",
                    version,
                    encrypted);
        } else {
            projects.set(project.id(), "head_version = ?, settings = ?", version, encrypted);
        }
        return version;
    }

    private VersionDraft draft(Project project, int base, Change change) {
        Tree head = trees.at(project.ref(), project.headVersion());
        List<FileChange> toBase = trees.diff(project.id(), project.headVersion(), base);
        if (toBase.size() + change.files().size() + change.delete().size() > FEW_PATHS) {
            head.all();
        }
        VersionDraft draft = new VersionDraft(head, blobs, project.ref().tenant());
        draft.apply(toBase);
        if (change.replace()) {
            draft.keepOnly(change.files().stream().map(Change.File::path).collect(Collectors.toSet()));
        }
        change.delete().forEach(draft::delete);
        change.files().forEach(draft::write);
        if (!change.addPackages().isEmpty() || !change.removePackages().isEmpty()) {
            byte[] manifest =
                    PackageEdits.apply(draft.read(PackageEdits.FILE), change.addPackages(), change.removePackages());
            draft.write(new Change.File(PackageEdits.FILE, manifest, null));
        }
        return draft;
    }

    private void refuseConflicts(Project project, Change change, List<FileChange> changes) {
        Integer seen = change.baseVersion();
        if (seen == null) {
            return;
        }
        if (seen < 0 || seen > project.headVersion()) {
            throw new Refusal(
                    Refusal.Code.VERSION_CONFLICT,
                    "baseVersion is " + seen + ", but head is version " + project.headVersion() + ".");
        }
        Set<String> touched = changes.stream().map(FileChange::path).collect(Collectors.toSet());
        List<String> conflicts = trees.diff(project.id(), seen, project.headVersion()).stream()
                .map(FileChange::path)
                .filter(touched::contains)
                .limit(20)
                .toList();
        if (!conflicts.isEmpty()) {
            throw new Refusal(
                    Refusal.Code.VERSION_CONFLICT,
                    "Changed since version " + seen + " (head is " + project.headVersion() + "): "
                            + String.join(", ", conflicts));
        }
    }

    /** A project that an older release let past the limit can still be changed, as long as they do not grow. */
    private void checkSecretFiles(Project project, List<FileChange> changes) {
        List<FileChange> secret = changes.stream()
                .filter(change -> SecretFiles.mayHoldSecrets(change.path()))
                .toList();
        long added = growth(secret, FileEntry::size);
        if (added > 0) {
            long before = trees.at(project.ref(), project.headVersion()).secretFiles().values().stream()
                    .mapToLong(FileEntry::size)
                    .sum();
            Limits.check(
                    before + added,
                    Limits.SECRET_FILE_BYTES,
                    "The size in bytes of the project's .env, .dev.vars and .npmrc files");
        }
    }

    private static long growth(List<FileChange> changes, Function<FileEntry, Long> measure) {
        return changes.stream()
                .mapToLong(change -> Optional.ofNullable(change.after())
                                .map(measure)
                                .orElse(0L)
                        - Optional.ofNullable(change.before()).map(measure).orElse(0L))
                .sum();
    }

    private static int liveVersion(Project project) {
        if (project.liveVersion() == null) {
            throw new Refusal(Refusal.Code.NO_LIVE_VERSION, "No version of this project has passed its check yet.");
        }
        return project.liveVersion();
    }

    private static Refusal noSuchVersion(int version) {
        return new Refusal(Refusal.Code.VERSION_NOT_FOUND, "The project has no version " + version + ".");
    }
}
