package dev.pawl.store.build;

import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.Findings;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.project.Project;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.Sandboxes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The queue of builds and their verdicts. No late write changes a verdict. */
public record Builds(Database database, Projects projects, Sandboxes sandboxes, BuildProgress progress, Events events) {

    private static final String SELECT = """
            select version, status, message, steps, error, warnings, findings, live_version, superseded_by, cancel_requested,
              screenshot, file_count, total_bytes, created_at, started_at, ended_at
            from builds where\s""";

    public Optional<Build> get(String projectId, int version) {
        return select("project = ? and version = ?", projectId, version).stream()
                .findFirst();
    }

    /** A page of history, newest first. */
    public List<Build> before(String projectId, int version, int limit) {
        return select("project = ? and version < ? order by version desc limit ?", projectId, version, limit);
    }

    /** The versions whose builds have this status, oldest first. */
    public List<Integer> versionsWith(String projectId, BuildStatus status) {
        return database.list(
                Integer.class,
                "select version from builds where project = ? and status = ? order by version",
                projectId,
                status);
    }

    /** The newest waiting build, which supersedes the rest. */
    public Optional<Integer> takeNewestQueued(String projectId) {
        return database.write(projectId, handle -> {
            List<Integer> queued = versionsWith(projectId, BuildStatus.QUEUED);
            if (queued.isEmpty()) {
                return Optional.empty();
            }
            int newest = queued.getLast();
            for (int version : queued.subList(0, queued.size() - 1)) {
                handle.execute(
                        "update builds set superseded_by = ? where project = ? and version = ?",
                        newest,
                        projectId,
                        version);
                conclude(handle, projectId, version, BuildStatus.SUPERSEDED, null);
            }
            return Optional.of(newest);
        });
    }

    /** Whether the build is now running. It is not if it was cancelled or superseded first. */
    public boolean begin(String projectId, int version) {
        return database.write(projectId, handle -> {
            if (handle.execute(
                            "update builds set status = 'RUNNING', findings = null, started_at = ? where project = ? and version = ? and status = 'QUEUED'",
                            Database.now(),
                            projectId,
                            version)
                    > 0) {
                events.build(projectId, version, BuildStatus.RUNNING);
            }
            return has(projectId, version, BuildStatus.RUNNING);
        });
    }

    /** Ends a waiting build with no verdict, since its version is no web app. */
    public void storeOnly(String projectId, int version) {
        database.update(projectId, handle -> {
            if (has(projectId, version, BuildStatus.QUEUED)) {
                conclude(handle, projectId, version, BuildStatus.STORED, null);
                projects.refreshState(projectId);
            }
        });
    }

    /** A waiting build ends at once; a running one ends when its workflow has compensated. */
    public void cancel(String projectId, int version) {
        database.update(projectId, handle -> {
            if (has(projectId, version, BuildStatus.QUEUED)) {
                conclude(handle, projectId, version, BuildStatus.CANCELLED, null);
                projects.refreshState(projectId);
            } else if (has(projectId, version, BuildStatus.RUNNING)) {
                handle.execute(
                        "update builds set cancel_requested = true where project = ? and version = ?",
                        projectId,
                        version);
                projects.nudge(projectId);
            }
        });
    }

    /** Makes the version live in this sandbox, unless its build has ended otherwise. Says whether it is ready. */
    public boolean promote(String projectId, int version, String sandbox, long epoch) {
        return database.write(projectId, handle -> {
            if (has(projectId, version, BuildStatus.RUNNING) && sandboxes.serve(projectId, sandbox, epoch)) {
                projects.set(
                        projectId,
                        "live_version = ?, last_error = null, active_at = ?, visited = false",
                        version,
                        Database.now());
                sandboxes.forgiveCrashes(sandbox);
                progress.endOpenSteps(projectId, version, Step.Status.DONE);
                conclude(handle, projectId, version, BuildStatus.READY, null);
            }
            return has(projectId, version, BuildStatus.READY);
        });
    }

    /** Ends a build that did not become live: cancelled if there is no error. An error ends a waiting one too. */
    public void fail(String projectId, int version, @Nullable BuildError error) {
        database.update(projectId, handle -> {
            if (!has(projectId, version, BuildStatus.RUNNING)
                    && (error == null || !has(projectId, version, BuildStatus.QUEUED))) {
                return;
            }
            boolean isLiveBack =
                    projects.byId(projectId).map(Project::liveVersion).isPresent()
                            && get(projectId, version).orElseThrow().warnings().stream()
                                    .noneMatch(warning -> warning.code() == Warning.Code.ROLLBACK_FAILED);
            BuildStatus failed = isLiveBack ? BuildStatus.ROLLED_BACK : BuildStatus.FAILED;
            progress.endOpenSteps(projectId, version, Step.Status.FAILED);
            conclude(handle, projectId, version, error == null ? BuildStatus.CANCELLED : failed, error);
            projects.set(
                    projectId,
                    "last_error = coalesce(?, last_error), active_at = ?",
                    StoredJson.write(error),
                    Database.now());
        });
    }

    /** Puts a running build back in the queue, for a new trial. */
    public void requeue(String projectId, int version) {
        database.update(projectId, handle -> {
            if (has(projectId, version, BuildStatus.RUNNING)) {
                handle.execute(
                        "update builds set status = 'QUEUED', steps = '[]', warnings = '[]' where project = ? and version = ?",
                        projectId,
                        version);
                events.build(projectId, version, BuildStatus.QUEUED);
            }
        });
    }

    /** The newest version before this one that is ready. */
    public Optional<Integer> readyBefore(String projectId, int version) {
        return database.find(
                Integer.class,
                "select version from builds where project = ? and status = 'READY' and version < ? order by version desc limit 1",
                projectId,
                version);
    }

    /** Takes back the verdict on the live version, and makes an earlier one live. */
    public void withdraw(String projectId, int version, int earlier, BuildError error) {
        database.update(projectId, handle -> {
            projects.set(projectId, "live_version = ?, last_error = ?", earlier, StoredJson.write(error));
            conclude(handle, projectId, version, BuildStatus.ROLLED_BACK, error);
        });
    }

    private boolean has(String projectId, int version, BuildStatus status) {
        return database.find(
                        int.class,
                        "select 1 from builds where project = ? and version = ? and status = ?",
                        projectId,
                        version,
                        status)
                .isPresent();
    }

    private void conclude(
            Handle handle, String projectId, int version, BuildStatus status, @Nullable BuildError error) {
        handle.execute("""
                update builds set status = ?, error = ?, ended_at = ?,
                  live_version = (select live_version from projects where id = builds.project)
                where project = ? and version = ?""", status, StoredJson.write(error), Database.now(), projectId, version);
        events.build(projectId, version, status);
        get(projectId, version)
                .ifPresent(build -> handle.afterCommit(() -> database.witness().buildEnded(build)));
    }

    private List<Build> select(String condition, Object... arguments) {
        return database.list(Builds::map, SELECT + condition, arguments);
    }

    private static Build map(ResultSet row, StatementContext context) throws SQLException {
        return new Build(
                row.getInt("version"),
                BuildStatus.valueOf(row.getString("status")),
                row.getString("message"),
                StoredJson.readList(row.getString("steps"), Step.class),
                StoredJson.read(row.getString("error"), BuildError.class),
                StoredJson.readList(row.getString("warnings"), Warning.class),
                Objects.requireNonNullElse(StoredJson.read(row.getString("findings"), Findings.class), Findings.NONE),
                Rows.integer(row, "live_version"),
                Rows.integer(row, "superseded_by"),
                row.getBoolean("cancel_requested"),
                row.getString("screenshot"),
                row.getInt("file_count"),
                row.getLong("total_bytes"),
                Rows.instant(row, "created_at"),
                Rows.optionalInstant(row, "started_at"),
                Rows.optionalInstant(row, "ended_at"));
    }
}
