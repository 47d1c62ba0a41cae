package dev.pawl.api.service;

import dev.pawl.api.model.CommandRequest;
import dev.pawl.api.model.CommandView;
import dev.pawl.api.model.ErrorView;
import dev.pawl.domain.CommandRun;
import dev.pawl.domain.CommandSpec;
import dev.pawl.domain.Project;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.Wire;
import dev.pawl.store.Commands;
import dev.pawl.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs commands in a project's workspace. A call that takes {@code wait} completes by then, ended or not. */
public final class CommandService {
    private final Store store;
    private final Lookups lookups;
    private final Relay relay;
    private final Watches watches;
    private final Links links;

    public CommandService(Store store, Relay relay, Watches watches, Links links) {
        this.store = store;
        this.lookups = new Lookups(store);
        this.relay = relay;
        this.watches = watches;
        this.links = links;
    }

    /** Stores the command, and makes the project if it is new. A project's commands run one at a time, in order. */
    public CompletableFuture<CommandView> run(
            String tenant, String name, CommandRequest request, @Nullable String idempotencyKey, Duration wait) {
        Commands.Accepted accepted =
                store.commands().submit(tenant, name, request.toSpec(), IdempotencyKeys.of(idempotencyKey, request));
        relay.wake();
        return result(accepted.project(), accepted.command().id(), wait);
    }

    public CompletableFuture<CommandView> get(String tenant, String name, int id, Duration wait) {
        return result(lookups.project(tenant, name), id, wait);
    }

    /** A command that has ended is left as it is. */
    public CompletableFuture<CommandView> cancel(String tenant, String name, int id, Duration wait) {
        Project project = lookups.project(tenant, name);
        store.commands().cancel(project.id(), id);
        relay.wake();
        return result(project, id, wait);
    }

    public CommandView.Page history(String tenant, String name, @Nullable Integer before, int limit) {
        Project project = lookups.project(tenant, name);
        Lookups.Page<CommandRun> page = Lookups.page(
                limit,
                rows -> store.commands()
                        .before(project.id(), Objects.requireNonNullElse(before, Integer.MAX_VALUE), rows));
        return new CommandView.Page(
                page.rows().stream()
                        .map(command -> view(project, command, null))
                        .toList(),
                page.continuesAfter().map(CommandRun::id).orElse(null));
    }

    /** The command's output as it comes, from its start or after {@code lastEventId}. */
    public Cursor follow(String tenant, String name, int id, long lastEventId) {
        Project project = lookups.project(tenant, name);
        return new OutputCursor(store, project.id(), find(project, id).id(), lastEventId);
    }

    private CompletableFuture<CommandView> result(Project project, int id, Duration wait) {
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
                    return view(project, command, store.commands().output(project.id(), id, 0, Integer.MAX_VALUE));
                });
    }

    private CommandRun find(Project project, int id) {
        return store.commands()
                .get(project.id(), id)
                .orElseThrow(
                        () -> new Refusal(Refusal.Code.COMMAND_NOT_FOUND, "The project has no command " + id + "."));
    }

    private CommandView view(Project project, CommandRun command, @Nullable List<Commands.Printed> output) {
        String workflowId = project.ref().commandWorkflowId(command.id());
        CommandRun.Exit exit = command.exit();
        return new CommandView(
                project.ref().name(),
                command.id(),
                Wire.name(command.status()),
                store.commands()
                        .spec(project.id(), command.id())
                        .map(CommandSpec::command)
                        .orElse(""),
                exit == null ? null : exit.code(),
                exit == null ? null : exit.durationMs(),
                joined(output, Commands.Printed::stdout),
                joined(output, Commands.Printed::stderr),
                command.version(),
                command.conflicts(),
                store.artifacts().ofCommand(project.id(), command.id()).stream()
                        .map(artifact -> TransferService.view(project, artifact))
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
