package dev.pawl.activities;

import dev.pawl.activities.sandbox.Box;
import dev.pawl.activities.sandbox.LogBuffer;
import dev.pawl.domain.BuildStatus;
import dev.pawl.domain.Project;
import dev.pawl.domain.ProjectRef;
import dev.pawl.e2b.client.Output;
import dev.pawl.e2b.client.RunningCommand;
import dev.pawl.store.Event;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import tools.jackson.databind.json.JsonMapper;

/** Stores what a sandbox prints, with the project's secrets masked. */
final class Logs {
    /** A command's end, and the end of what it printed. */
    record Followed(OptionalInt exitCode, String stderr, String tail) {}

    private static final int RECENT_EVENTS = 60;

    private final Store store;
    private final Launches launches;

    Logs(Store store, Launches launches) {
        this.store = store;
        this.launches = launches;
    }

    /** Follows an install's log from its start, and stores the part that no earlier attempt has. */
    Followed install(Target target, Attempt attempt, RunningCommand command, Duration limit) {
        int version = target.build() == 0 ? target.version() : target.build();
        UnaryOperator<String> mask = launches.mask(target.project(), target.version());
        return follow(attempt, command, limit, new LogBuffer(0, attempt.progress()), chunk -> {
            store.events().log(target.project().id(), version, Event.LogSource.INSTALL, masked(chunk.lines(), mask));
            attempt.progress(chunk.to());
        });
    }

    /** Follows the server's log from where the store has it. A line belongs to the build that runs, or else to live. */
    Followed server(ProjectRef project, SandboxRecord sandbox, Box box, Attempt attempt, Duration limit) {
        RunningCommand command = box.followServer(sandbox.logOffset());
        return follow(
                attempt,
                command,
                limit,
                new LogBuffer(sandbox.logOffset(), sandbox.logOffset()),
                chunk -> store.atomically(project.id(), () -> {
                    if (!store.sandboxes().advanceLog(sandbox.key(), chunk.from(), chunk.to())) {
                        command.close();
                        return false;
                    }
                    Optional<Project> now = store.projects().byId(project.id());
                    int live = now.map(Project::liveVersion).orElse(0);
                    int version = store.builds().versionsWith(project.id(), BuildStatus.RUNNING).stream()
                            .findFirst()
                            .orElse(live);
                    // A line can arrive after the version that printed it has given way.
                    UnaryOperator<String> mask = launches.mask(
                            project,
                            version,
                            version - 1,
                            live,
                            now.map(Project::headVersion).orElse(0));
                    store.events().log(project.id(), version, Event.LogSource.SERVER, masked(chunk.lines(), mask));
                    return true;
                }));
    }

    /** For a sandbox that is about to go, before anything has followed its server. */
    void lastWords(Target target, String log) {
        List<String> lines = log.lines().filter(line -> !line.isBlank()).toList();
        store.events()
                .log(
                        target.project().id(),
                        target.version(),
                        Event.LogSource.SERVER,
                        masked(lines, launches.mask(target.project(), target.version())));
    }

    /** The last lines that the server printed. */
    String recent(ProjectRef project) {
        long from = store.events().lastId(project.id()) - RECENT_EVENTS;
        return store.events().after(project.id(), from, null, Event.Type.LOG, RECENT_EVENTS).stream()
                .map(event ->
                        JsonMapper.shared().readTree(event.data()).path("line").asString())
                .collect(Collectors.joining("\n"));
    }

    private static Followed follow(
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
