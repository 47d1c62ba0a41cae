package dev.pawl.store.command;

import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.command.CommandRun;
import dev.pawl.domain.command.CommandSpec;
import dev.pawl.domain.command.CommandStatus;
import dev.pawl.domain.project.Project;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.tenant.Quotas;
import dev.pawl.store.version.Versions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The queue of commands, their output and their results. One that has ended stays as it is, whoever writes late. */
public record Commands(
        Database database, Cipher cipher, Quotas quotas, Projects projects, Workspaces workspaces, Events events) {
    private static final int MAX_OPEN = 100;

    public record Accepted(Project project, CommandRun command) {}

    /** What a command printed in one moment. The offset orders the pieces. */
    public record Printed(long offset, String stdout, String stderr) {
        private static final int PART_CHARS = 4096;

        /** Each is an event, which a reader who stalls keeps in memory. Their offsets count up to this one's. */
        private List<Printed> inParts() {
            int count = Math.max(1, Math.ceilDiv(Math.max(stdout.length(), stderr.length()), PART_CHARS));
            return IntStream.range(0, count)
                    .mapToObj(part -> new Printed(offset - count + 1 + part, part(stdout, part), part(stderr, part)))
                    .toList();
        }

        private static String part(String text, int number) {
            return text.substring(start(text, number), start(text, number + 1));
        }

        private static int start(String text, int part) {
            int at = Math.min(part * PART_CHARS, text.length());
            return at > 0 && at < text.length() && Character.isLowSurrogate(text.charAt(at)) ? at + 1 : at;
        }
    }

    /** Makes the project if it is new. */
    public Accepted submit(String tenant, String name, CommandSpec spec, Versions.@Nullable Idempotency idempotency) {
        return database.write(handle -> {
            Project project = projects.obtain(handle, tenant, name);
            int id = Optional.ofNullable(idempotency)
                    .flatMap(repeat -> earlier(handle, project.id(), repeat))
                    .orElseGet(() -> insert(handle, project, spec, idempotency));
            return new Accepted(project, get(project.id(), id).orElseThrow());
        });
    }

    private static Optional<Integer> earlier(Handle handle, String projectId, Versions.Idempotency repeat) {
        return handle.select(
                        "select id, request_hash from commands where project = ? and idempotency_key = ?",
                        projectId,
                        repeat.key())
                .map((row, context) -> {
                    if (!repeat.requestHash().equals(row.getString("request_hash"))) {
                        throw new Refusal(
                                Refusal.Code.IDEMPOTENCY_MISMATCH,
                                "This Idempotency-Key made command " + row.getInt("id") + " from a different request.");
                    }
                    return row.getInt("id");
                })
                .findOne();
    }

    private int insert(Handle handle, Project project, CommandSpec spec, Versions.@Nullable Idempotency idempotency) {
        String projectId = project.id();
        quotas.checkNewCommand(project.ref().tenant());
        Limits.check(open(projectId).size() + 1L, MAX_OPEN, "The number of commands that have not ended");
        int id = handle.select("select coalesce(max(id), 0) + 1 from commands where project = ?", projectId)
                .mapTo(int.class)
                .one();
        handle.execute(
                "insert into commands (project, id, status, spec, idempotency_key, request_hash, created_at) values (?, ?, 'QUEUED', ?, ?, ?, ?)",
                projectId,
                id,
                cipher.seal(spec, projectId),
                idempotency == null ? null : idempotency.key(),
                idempotency == null ? null : idempotency.requestHash(),
                Database.now());
        workspaces.use(projectId);
        events.command(projectId, id, CommandStatus.QUEUED);
        return id;
    }

    public Optional<CommandRun> get(String projectId, int id) {
        return select("project = ? and id = ?", projectId, id).stream().findFirst();
    }

    /** A page of history, newest first. */
    public List<CommandRun> before(String projectId, int id, int limit) {
        return select("project = ? and id < ? order by id desc limit ?", projectId, id, limit);
    }

    /** Those that have not ended, oldest first. */
    public List<CommandRun> open(String projectId) {
        return select("project = ? and ended_at is null order by id", projectId);
    }

    public Optional<CommandSpec> spec(String projectId, int id) {
        return database.find(byte[].class, "select spec from commands where project = ? and id = ?", projectId, id)
                .map(encrypted -> cipher.open(encrypted, projectId, CommandSpec.class));
    }

    /** Binds a waiting command to the one sandbox that may run it. */
    public void begin(String projectId, int id, String sandbox) {
        database.update(projectId, handle -> {
            if (handle.execute(
                            "update commands set status = 'RUNNING', sandbox = ?, started_at = ? where project = ? and id = ? and status = 'QUEUED'",
                            sandbox,
                            Database.now(),
                            projectId,
                            id)
                    > 0) {
                events.command(projectId, id, CommandStatus.RUNNING);
            }
        });
    }

    /** Stores a piece of output, unless another reader has. */
    public void print(String projectId, int id, Printed piece) {
        database.update(projectId, handle -> {
            if (handle.execute(
                            "update commands set output_offset = ? where project = ? and id = ? and output_offset < ? and ended_at is null",
                            piece.offset(),
                            projectId,
                            id,
                            piece.offset())
                    > 0) {
                for (Printed part : piece.inParts()) {
                    handle.execute(
                            "insert into command_output values (?, ?, ?, ?)",
                            projectId,
                            id,
                            part.offset(),
                            cipher.seal(part, projectId));
                }
            }
        });
    }

    public List<Printed> output(String projectId, int id, long afterOffset, int limit) {
        return database.read(handle -> handle.select(
                        "select printed from command_output where project = ? and command = ? and end_offset > ? order by end_offset limit ?",
                        projectId,
                        id,
                        afterOffset,
                        limit)
                .map((row, context) -> cipher.open(row.getBytes("printed"), projectId, Printed.class))
                .list());
    }

    public void exited(String projectId, int id, CommandRun.Exit exit) {
        set(projectId, id, "outcome = ?", StoredJson.write(exit));
    }

    public void madeVersion(String projectId, int id, int version) {
        set(projectId, id, "version = ?", version);
    }

    public void conflicted(String projectId, int id, List<String> paths) {
        set(projectId, id, "conflicts = ?", StoredJson.write(paths));
    }

    /** With an id of 0 no command is there to be told, so the project gets a notice. */
    public void warn(String projectId, int id, Warning warning) {
        if (id == 0) {
            events.noticeUnlessRecent(projectId, Event.Notice.WORKSPACE_WARNING, warning.message());
            return;
        }
        database.update(
                projectId,
                handle -> get(projectId, id)
                        .ifPresent(command -> set(
                                projectId,
                                id,
                                "warnings = ?",
                                StoredJson.write(Stream.concat(command.warnings().stream(), Stream.of(warning))
                                        .distinct()
                                        .toList()))));
    }

    /** A waiting command ends at once; a running one ends when it is killed and its files are saved. */
    public void cancel(String projectId, int id) {
        database.update(
                projectId,
                handle -> get(projectId, id).ifPresent(command -> {
                    set(projectId, id, "cancel_requested = ?", true);
                    if (command.status() == CommandStatus.QUEUED) {
                        end(projectId, id, null);
                        projects.nudge(projectId);
                    }
                }));
    }

    /** Ends a command as it exited. One that did not exit has failed, or with no error is cancelled. */
    public void end(String projectId, int id, @Nullable BuildError error) {
        database.update(
                projectId,
                handle -> get(projectId, id)
                        .filter(command -> !command.status().hasEnded())
                        .ifPresent(command -> {
                            CommandRun.Exit exit = command.exit();
                            CommandStatus unfinished = error == null ? CommandStatus.CANCELLED : CommandStatus.FAILED;
                            CommandStatus status = exit == null ? unfinished : exit.status();
                            handle.execute(
                                    "update commands set status = ?, error = ?, ended_at = ? where project = ? and id = ?",
                                    status,
                                    StoredJson.write(error),
                                    Database.now(),
                                    projectId,
                                    id);
                            workspaces.recordUse(projectId);
                            events.command(projectId, id, status);
                        }));
    }

    private void set(String projectId, int id, String assignment, @Nullable Object value) {
        database.executeIn(
                projectId,
                "update commands set " + assignment + " where project = ? and id = ? and ended_at is null",
                value,
                projectId,
                id);
    }

    private List<CommandRun> select(String condition, Object... arguments) {
        return database.list(Commands::map, "select * from commands where " + condition, arguments);
    }

    private static CommandRun map(ResultSet row, StatementContext context) throws SQLException {
        return new CommandRun(
                row.getInt("id"),
                CommandStatus.valueOf(row.getString("status")),
                row.getString("sandbox"),
                row.getBoolean("cancel_requested"),
                row.getLong("output_offset"),
                StoredJson.read(row.getString("outcome"), CommandRun.Exit.class),
                Rows.integer(row, "version"),
                StoredJson.readList(row.getString("conflicts"), String.class),
                StoredJson.readList(row.getString("warnings"), Warning.class),
                StoredJson.read(row.getString("error"), BuildError.class),
                Rows.instant(row, "created_at"),
                Rows.optionalInstant(row, "started_at"),
                Rows.optionalInstant(row, "ended_at"));
    }
}
