package dev.pawl.activities.sandbox;

import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.e2b.client.Output;
import dev.pawl.e2b.client.RunningCommand;
import dev.pawl.store.build.Builds;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/** Stores what a sandbox prints, with the project's secrets masked. */
@Named
public record SandboxLogs(
        Events events,
        Transactions transactions,
        Sandboxes sandboxes,
        Projects projects,
        Builds builds,
        RecipeCache recipes) {
    /** A command's end, and the end of what it printed. */
    record Followed(OptionalInt exitCode, String stderr, String tail) {}

    private static final int RECENT_EVENTS = 60;

    /** Stores an install's log in the build that it is for. */
    public Consumer<List<String>> ofInstall(Target target) {
        int version = target.build() == 0 ? target.version() : target.build();
        UnaryOperator<String> mask = recipes.mask(target);
        return lines -> events.log(target.projectId(), version, Event.LogSource.INSTALL, masked(lines, mask));
    }

    /** Follows the server's log from where the store has it. A line belongs to the build that runs, or else to live. */
    Followed server(ProjectRef project, SandboxRecord sandbox, SandboxHandle handle, Attempt attempt, Duration limit) {
        RunningCommand command = handle.followServer(sandbox.logOffset());
        return follow(
                attempt,
                command,
                limit,
                new LogBuffer(sandbox.logOffset(), sandbox.logOffset()),
                chunk -> transactions.get(project.id(), () -> {
                    if (!sandboxes.advanceLog(sandbox.key(), chunk.from(), chunk.to())) {
                        command.close();
                        return false;
                    }
                    Optional<Project> now = projects.byId(project.id());
                    int live = now.map(Project::liveVersion).orElse(0);
                    int version = builds.versionsWith(project.id(), BuildStatus.RUNNING).stream()
                            .findFirst()
                            .orElse(live);
                    // A line can arrive after the version that printed it has given way.
                    UnaryOperator<String> mask = recipes.mask(
                            project,
                            version,
                            version - 1,
                            live,
                            now.map(Project::headVersion).orElse(0));
                    events.log(project.id(), version, Event.LogSource.SERVER, masked(chunk.lines(), mask));
                    return true;
                }));
    }

    /** For a sandbox that is about to go, before anything has followed its server. */
    public void lastWords(Target target, String log) {
        List<String> lines = log.lines().filter(line -> !line.isBlank()).toList();
        events.log(target.projectId(), target.version(), Event.LogSource.SERVER, masked(lines, recipes.mask(target)));
    }

    /** The last lines that the server printed. */
    String recent(ProjectRef project) {
        long from = events.lastId(project.id()) - RECENT_EVENTS;
        return events.after(project.id(), from, null, Event.Type.LOG, RECENT_EVENTS).stream()
                .map(event ->
                        JsonMapper.shared().readTree(event.data()).path("line").asString())
                .collect(Collectors.joining("\n"));
    }

    static Followed follow(
            Attempt attempt, RunningCommand command, Duration limit, LogBuffer buffer, Consumer<LogBuffer.Chunk> keep) {
        StringBuilder stderr = new StringBuilder();
        Object inOrder = new Object();
        Consumer<Boolean> flush = atEnd -> {
            synchronized (inOrder) {
                buffer.take(atEnd).ifPresent(keep);
            }
        };
        Runnable stopFlushing = attempt.everyTick(() -> flush.accept(false));
        attempt.whenOver(command::close);
        try (command) {
            OptionalInt exitCode = command.await(limit, output -> {
                if (output.channel() == Output.Channel.STDOUT) {
                    buffer.add(output.bytes());
                } else {
                    stderr.append(output.text());
                }
            });
            flush.accept(exitCode.isPresent());
            return new Followed(exitCode, stderr.toString().strip(), buffer.tail());
        } finally {
            stopFlushing.run();
        }
    }

    private static List<String> masked(List<String> lines, UnaryOperator<String> mask) {
        return lines.stream().map(mask).map(LogBuffer::shorten).toList();
    }
}
