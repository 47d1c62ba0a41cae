package dev.pawl.store.upkeep;

import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.project.Wish;
import dev.pawl.domain.version.SecretFiles;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.Database;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.version.Blobs;
import dev.pawl.store.version.Tree;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** What cleanup looks for. A list may be stale by the time it is used, so each change checks its reason again. */
public final class Leftovers {
    /** Keeps each transaction short, since SQLite's other writers wait for it. */
    private static final int ROWS_PER_WRITE = 500;

    private static final String ASLEEP = """
            s.state = 'PAUSED' and s.state_since < ? and p.state = 'PAUSED' and p.wish is null and not p.deleted""";

    private static final String UNUSED = """
            touched_at < ?
            and not exists (select 1 from files f join projects p on p.id = f.project
                            where f.hash = blobs.hash and p.tenant = blobs.tenant)
            and not exists (select 1 from lockfiles l join projects p on p.id = l.project
                            where l.hash = blobs.hash and p.tenant = blobs.tenant)
            and not exists (select 1 from builds b join projects p on p.id = b.project
                            where b.screenshot = blobs.hash and p.tenant = blobs.tenant)""";

    /** With a slash between them, which no name has. */
    private static final String HIDDEN_NAMES = """
            coalesce((select string_agg(name, '/') from (
              select distinct name from (select f.name from files f join projects p on p.id = f.project
                                         where f.hash = blobs.hash and p.tenant = blobs.tenant) as named
              where %s) as hidden), '')""".formatted(Tree.HIDDEN);

    /** Rows that are of no use after some time. */
    public enum Aged {
        /** A build's status stays, since the stream of its events ends with the verdict. */
        EVENTS(
                "delete from events where (project, id)",
                "select project, id from events where type <> 'BUILD' and created_at < ?"),
        OUTPUT("delete from command_output where (project, command, end_offset)", """
                select project, command, end_offset from command_output o
                where (select ended_at from commands where project = o.project and id = o.command) < ?"""),
        DELIVERIES(
                "delete from deliveries where (webhook, id)",
                "select webhook, id from deliveries where created_at < ?"),
        /** The live version keeps its picture. */
        SCREENSHOTS("update builds set screenshot = null where (project, version)", """
                select b.project, b.version from builds b join projects p on p.id = b.project
                where b.screenshot is not null and b.created_at < ? and b.version <> coalesce(p.live_version, 0)"""),
        FAULTS("delete from faults where (project, epoch)", """
                select f.project, f.epoch from faults f join projects p on p.id = f.project
                where p.state in ('PAUSED', 'STOPPED') and p.updated_at < ?""");

        private final String removal;
        private final String selection;

        Aged(String removal, String selection) {
            this.removal = removal;
            this.selection = selection;
        }
    }

    /** Names one file content. They are ordered by tenant, then hash. */
    public record Content(String tenant, String hash, boolean unused, boolean secret) {}

    private final Database database;
    private final Projects projects;
    private final Sandboxes sandboxes;
    private final Events events;
    private final Workspaces workspaces;

    public Leftovers(Database database, Projects projects, Sandboxes sandboxes, Events events) {
        this.database = database;
        this.projects = projects;
        this.sandboxes = sandboxes;
        this.events = events;
        this.workspaces = new Workspaces(database, projects);
    }

    /** The projects that should have a running workflow, and have no signal on its way to start one. */
    public List<ProjectRef> awakeProjects() {
        return projects.select("""
                p.intents = p.signalled and (p.state in ('STARTING', 'RUNNING') or p.deleted or p.wish is not null
                  or exists (select 1 from sandboxes o where o.project = p.id and o.state <> 'RELEASED'
                             and o.id <> coalesce(p.sandbox, '') and o.role = 'PREVIEW'))""").stream().map(Project::ref).toList();
    }

    /** The same, for the workflows of workspaces. */
    public List<ProjectRef> awakeWorkspaces() {
        return projects
                .select("p.intents = p.signalled and not p.deleted and p.id in (" + Workspaces.WITH_WORK + ")")
                .stream()
                .map(Project::ref)
                .toList();
    }

    /** The keys of the sandboxes that have been in a state since before then, the longest first. */
    public List<String> sandboxesIn(SandboxRecord.State state, Instant before, int limit) {
        return database.list(
                String.class,
                "select id from sandboxes where state = ? and state_since < ? order by state_since limit ?",
                state,
                before.toEpochMilli(),
                limit);
    }

    /** Whether the sandbox has been paused since before then, and nothing has asked for its project. */
    public boolean sleeps(SandboxRecord sandbox, Instant before) {
        if (sandbox.role() == SandboxRecord.Role.WORKSPACE) {
            return !workspaces.hasWork(sandbox.projectId())
                    && database.find(
                                    int.class,
                                    "select 1 from sandboxes where id = ? and state = 'PAUSED' and state_since < ?",
                                    sandbox.key(),
                                    before.toEpochMilli())
                            .isPresent();
        }
        return !projects.select(
                        "p.id = ? and s.id = ? and " + ASLEEP,
                        sandbox.projectId(),
                        sandbox.key(),
                        before.toEpochMilli())
                .isEmpty();
    }

    /** Asks the project to stop, unless a visit or a build came first. One that comes later rebuilds it. */
    public boolean expire(SandboxRecord sandbox, Instant before) {
        return ifItSleeps(sandbox, before, id -> {
            events.notice(
                    id,
                    Event.Notice.SANDBOX_EXPIRED,
                    "The sandbox was paused for so long that it is being removed. The next visit rebuilds it.");
            wish(sandbox, Wish.STOP);
        });
    }

    /** Records that a sandbox runs after all, and asks its project to pause it. */
    public boolean pauseAgain(SandboxRecord sandbox, Instant before) {
        return ifItSleeps(sandbox, before, id -> {
            sandboxes.resumed(id, sandbox.key(), sandbox.epoch());
            wish(sandbox, Wish.PAUSE);
        });
    }

    private void wish(SandboxRecord sandbox, Wish wish) {
        if (sandbox.role() == SandboxRecord.Role.WORKSPACE) {
            workspaces.wish(sandbox.projectId(), wish);
        } else {
            projects.wish(sandbox.projectId(), wish);
        }
    }

    private boolean ifItSleeps(SandboxRecord sandbox, Instant before, Consumer<String> change) {
        return database.write(sandbox.projectId(), handle -> {
            boolean sleeps = sleeps(sandbox, before);
            if (sleeps) {
                change.accept(sandbox.projectId());
            }
            return sleeps;
        });
    }

    public int count(Aged rows, Instant before, int limit) {
        return database.find(
                        int.class,
                        "select count(*) from (" + rows.selection + " limit ?) as aged",
                        before.toEpochMilli(),
                        limit)
                .orElseThrow();
    }

    public int remove(Aged rows, Instant before, int limit) {
        int removed = 0;
        while (removed < limit) {
            int batch = Math.min(ROWS_PER_WRITE, limit - removed);
            int gone = database.execute(
                    rows.removal + " in (" + rows.selection + " limit ?)", before.toEpochMilli(), batch);
            removed += gone;
            if (gone < batch) {
                break;
            }
        }
        return removed;
    }

    /** The contents that follow one. Each is unused if nothing refers to it, and nothing sent it since then. */
    public List<Content> contentsAfter(String tenant, String hash, Instant before, int limit) {
        return database.read(handle -> handle.select(
                        "select tenant, hash, (" + UNUSED + ") as unused, " + HIDDEN_NAMES
                                + " as names from blobs where (tenant, hash) > (?, ?) order by tenant, hash limit ?",
                        before.toEpochMilli(),
                        tenant,
                        hash,
                        limit)
                .map((row, context) -> new Content(
                        row.getString("tenant"),
                        row.getString("hash"),
                        row.getBoolean("unused"),
                        Stream.of(row.getString("names").split("/")).anyMatch(SecretFiles::mayHoldSecrets)))
                .list());
    }

    /** Removes those that are still unused. Give them in order, which is the order that {@link Blobs} locks them in. */
    public int removeContents(List<Content> contents, Instant before) {
        return contents.isEmpty()
                ? 0
                : database.write(handle -> contents.stream()
                        .mapToInt(content -> handle.execute(
                                "delete from blobs where tenant = ? and hash = ? and " + UNUSED,
                                content.tenant(),
                                content.hash(),
                                before.toEpochMilli()))
                        .sum());
    }
}
