package dev.pawl.core.workspace;

import dev.pawl.core.Cursor;
import dev.pawl.core.IdempotencyKeys;
import dev.pawl.core.Links;
import dev.pawl.core.ProjectLookup;
import dev.pawl.core.ProjectWatches;
import dev.pawl.core.SignalRelay;
import dev.pawl.core.build.ErrorView;
import dev.pawl.core.memory.Lazy;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.command.CommandRun;
import dev.pawl.domain.command.CommandSpec;
import dev.pawl.domain.command.CommandStatus;
import dev.pawl.domain.project.Project;
import dev.pawl.store.command.Artifacts;
import dev.pawl.store.command.Commands;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.StreamEvent;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Runs commands in a project's workspace. A call that takes {@code wait} completes by then, ended or not. */
@Named
public record CommandService(
        Commands commands,
        Artifacts artifacts,
        ProjectLookup lookups,
        SignalRelay relay,
        ProjectWatches watches,
        Links links,
        TransferService transfers) {
    private static final int BATCH = 50;

    /** Output is there as its pieces and as their join, with up to two bytes for each character. */
    private static final int HEAP_PER_OUTPUT_BYTE = 6;

    /**
     * A command as a wait left it.
     *
     * @param summary has no output
     */
    public record Result(String project, int id, boolean hasEnded, Lazy<CommandView> view, Lazy<CommandView> summary) {}

    /** Stores the command, and makes the project if it is new. A project's commands run one at a time, in order. */
    public CompletableFuture<Result> run(
            String tenant, String name, CommandRequest request, @Nullable String idempotencyKey, Duration wait) {
        Commands.Accepted accepted =
                commands.submit(tenant, name, request.toSpec(), IdempotencyKeys.of(idempotencyKey, request));
        relay.wake();
        return result(accepted.project(), accepted.command().id(), wait);
    }

    public CompletableFuture<Result> get(String tenant, String name, int id, Duration wait) {
        return result(lookups.project(tenant, name), id, wait);
    }

    /** A command that has ended is left as it is. */
    public CompletableFuture<Result> cancel(String tenant, String name, int id, Duration wait) {
        Project project = lookups.project(tenant, name);
        commands.cancel(project.id(), id);
        relay.wake();
        return result(project, id, wait);
    }

    public CommandView.Page history(String tenant, String name, @Nullable Integer before, int limit) {
        Project project = lookups.project(tenant, name);
        ProjectLookup.Page<CommandRun> page = ProjectLookup.page(
                limit,
                rows -> commands.before(project.id(), Objects.requireNonNullElse(before, Integer.MAX_VALUE), rows));
        return new CommandView.Page(
                page.rows().stream()
                        .map(command -> view(project, command, null))
                        .toList(),
                page.continuesAfter().map(CommandRun::id).orElse(null));
    }

    /** The command's output as it comes, from its start or after {@code lastEventId}. */
    public Cursor follow(String tenant, String name, int id, long lastEventId) {
        Project project = lookups.project(tenant, name);
        int command = find(project, id).id();
        return new Cursor(project.id(), lastEventId, position -> outputAfter(project.id(), command, position));
    }

    private Cursor.Batch outputAfter(String projectId, int id, long position) {
        // Read before the output: a command that has ended prints no more.
        Optional<CommandStatus> status = commands.get(projectId, id).map(CommandRun::status);
        List<Event> output = commands.output(projectId, id, position, BATCH).stream()
                .map(piece -> event(
                        piece.offset(), Event.Type.OUTPUT, new StreamEvent.Output(piece.stdout(), piece.stderr())))
                .toList();
        if (!output.isEmpty() || !status.map(CommandStatus::hasEnded).orElse(true)) {
            return new Cursor.Batch(output, false);
        }
        Optional<Event> end = status.map(
                last -> event(position, Event.Type.COMMAND, new StreamEvent.Command(id, WireNames.name(last))));
        return new Cursor.Batch(end.stream().toList(), true);
    }

    private static Event event(long id, Event.Type type, StreamEvent data) {
        return new Event(id, null, type, JsonMapper.shared().writeValueAsString(data), Instant.now());
    }

    private CompletableFuture<Result> result(Project project, int id, Duration wait) {
        return watches.until(
                        project.id(),
                        wait,
                        () -> find(lookups.again(project), id),
                        command -> command.status().hasEnded())
                .thenApply(command -> {
                    if (command.version() != null) {
                        // The worker stored that version, and has no relay of its own.
                        relay.wake();
                    }
                    return new Result(
                            project.ref().name(),
                            id,
                            command.status().hasEnded(),
                            new Lazy<>(
                                    HEAP_PER_OUTPUT_BYTE * command.outputOffset(), () -> withOutput(project, command)),
                            new Lazy<>(0, () -> view(project, command, null)));
                });
    }

    private CommandView withOutput(Project project, CommandRun command) {
        List<Commands.Printed> output = commands.output(project.id(), command.id(), 0, Integer.MAX_VALUE);
        boolean agedOut = output.isEmpty() && command.outputOffset() > 0;
        return view(project, command, agedOut ? null : output);
    }

    private CommandRun find(Project project, int id) {
        return commands.get(project.id(), id)
                .orElseThrow(
                        () -> new Refusal(Refusal.Code.COMMAND_NOT_FOUND, "The project has no command " + id + "."));
    }

    private CommandView view(Project project, CommandRun command, @Nullable List<Commands.Printed> output) {
        String workflowId = project.ref().commandWorkflowId(command.id());
        CommandRun.Exit exit = command.exit();
        return new CommandView(
                project.ref().name(),
                command.id(),
                WireNames.name(command.status()),
                commands.spec(project.id(), command.id())
                        .map(CommandSpec::command)
                        .orElse(""),
                exit == null ? null : exit.code(),
                exit == null ? null : exit.durationMs(),
                joined(output, Commands.Printed::stdout),
                joined(output, Commands.Printed::stderr),
                command.version(),
                command.conflicts(),
                artifacts.ofCommand(project.id(), command.id()).stream()
                        .map(artifact -> transfers.view(project, artifact))
                        .toList(),
                command.warnings(),
                ErrorView.of(command.error()),
                workflowId,
                links.workflow(workflowId),
                command.createdAt(),
                command.startedAt(),
                command.endedAt());
    }

    private static @Nullable String joined(
            @Nullable List<Commands.Printed> output, Function<Commands.Printed, String> stream) {
        return output == null ? null : output.stream().map(stream).collect(Collectors.joining());
    }
}
