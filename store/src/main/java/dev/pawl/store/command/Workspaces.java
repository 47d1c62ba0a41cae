package dev.pawl.store.command;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.project.Projects;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each project's workspace, and the intents that its workflow has yet to act on. */
public record Workspaces(Database database, Projects projects) {
    public static final String WITH_WORK = """
                select project from workspaces w where (wish is not null
                  or exists (select 1 from commands where project = w.project and ended_at is null)
                  or exists (select 1 from sandboxes where project = w.project and role = 'WORKSPACE'
                             and state in ('CLAIMED', 'BOOTED')))""";

    /** Empty until the project first needs its workspace. */
    public Optional<Workspace> get(String projectId) {
        return database.read(handle -> handle.select("select * from workspaces where project = ?", projectId)
                .map((row, context) -> new Workspace(
                        Optional.ofNullable(row.getString("wish"))
                                .map(Wish::valueOf)
                                .orElse(null),
                        row.getLong("wish_number"),
                        Rows.instant(row, "active_at"),
                        row.getString("failed_install"),
                        StoredJson.read(row.getString("install_error"), BuildError.class),
                        row.getString("unsaved"),
                        row.getString("serving"),
                        row.getString("tended"),
                        row.getInt("tended_version"),
                        Rows.instant(row, "tended_at"),
                        StoredJson.read(row.getString("last_error"), BuildError.class)))
                .findOne());
    }

    /** Whether a signal about the project is also for its workspace's workflow. */
    public boolean hasWork(String projectId) {
        return database.find(String.class, WITH_WORK + " and project = ?", projectId)
                .isPresent();
    }

    /** New work is a later word than a pause or stop that has not happened yet. */
    void use(String projectId) {
        database.update(projectId, handle -> {
            handle.execute(
                    "insert into workspaces (project, active_at) select id, 0 from projects where id = ? on conflict do nothing",
                    projectId);
            set(projectId, "active_at = ?, wish = nullif(nullif(wish, 'PAUSE'), 'STOP')", Database.now());
            projects.nudge(projectId);
        });
    }

    /** Only a wake makes a workspace that was never needed. */
    public void wish(String projectId, Wish wish) {
        database.update(projectId, handle -> {
            if (wish == Wish.WAKE) {
                use(projectId);
            }
            if (set(projectId, "wish = ?, wish_number = wish_number + 1", wish)) {
                projects.nudge(projectId);
            }
        });
    }

    /** A visitor's wish, which gives way to any that is pending. */
    public void wakeForVisit(String projectId) {
        database.update(projectId, handle -> {
            if (get(projectId).map(Workspace::wish).isEmpty()) {
                wish(projectId, Wish.WAKE);
            }
        });
    }

    public void fulfilWish(String projectId, long wishNumber) {
        set(projectId, "wish = case when wish_number = ? then null else wish end", wishNumber);
    }

    /** Restarts the idle timer. */
    public void recordUse(String projectId) {
        set(projectId, "active_at = ?", Database.now());
    }

    /** Notes that an install gets this version's env. */
    public void installsWith(String projectId, int version) {
        database.update(
                projectId,
                handle -> handle.execute(
                        "insert into workspace_installs select id, ? from projects where id = ? on conflict do nothing",
                        version,
                        projectId));
    }

    /** The latest of those versions. */
    public List<Integer> installedWith(String projectId, int most) {
        return database.list(
                Integer.class,
                "select version from workspace_installs where project = ? order by version desc limit ?",
                projectId,
                most);
    }

    public void installFailed(String projectId, String install, BuildError error) {
        set(projectId, "failed_install = ?, install_error = ?", install, StoredJson.write(error));
    }

    public void setUnsaved(String projectId, String sandbox) {
        set(projectId, "unsaved = ?", sandbox);
    }

    /** A sandbox that has visitors can be edited at any moment, so it stays unsaved. */
    public void saved(String projectId) {
        set(projectId, "unsaved = case when unsaved = serving then unsaved end");
    }

    /** The workspace holds its own version already, so that version is no reason to tend it. */
    public void madeVersion(String projectId, String sandbox, int version) {
        database.update(projectId, handle -> {
            handle.execute(
                    "update builds set workspace = ? where project = ? and version = ?", sandbox, projectId, version);
            set(
                    projectId,
                    "tended_version = case when tended_version = ? then ? else tended_version end",
                    version - 1,
                    version);
        });
    }

    /** The versions that were made of this sandbox's changes, oldest first. */
    public List<Integer> versionsOf(String projectId, String sandbox, int after) {
        return database.list(
                Integer.class,
                "select version from builds where project = ? and version > ? and workspace = ? order by version",
                projectId,
                after,
                sandbox);
    }

    public void setServing(String projectId, @Nullable String sandbox) {
        set(projectId, "serving = ?", sandbox);
    }

    public void setLastError(String projectId, @Nullable BuildError error) {
        set(projectId, "last_error = ?", StoredJson.write(error));
    }

    public void tended(String projectId, int version, String stamp) {
        set(projectId, "tended_version = ?, tended = ?, tended_at = ?", version, stamp, Database.now());
    }

    /** Makes it differ from whatever the services should have, so that the workflow tends the workspace. */
    public void askToTend(String projectId) {
        set(projectId, "tended = ?", "");
    }

    private boolean set(String projectId, String assignments, @Nullable Object... values) {
        Object[] arguments =
                Stream.concat(Arrays.stream(values), Stream.of(projectId)).toArray();
        return database.write(
                projectId,
                handle -> handle.execute("update workspaces set " + assignments + " where project = ?", arguments) > 0);
    }
}
