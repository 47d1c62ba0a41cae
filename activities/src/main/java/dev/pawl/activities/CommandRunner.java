package dev.pawl.activities;

import dev.pawl.activities.sandbox.Box;
import dev.pawl.activities.sandbox.Helper;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.CommandRun;
import dev.pawl.domain.CommandSpec;
import dev.pawl.domain.CommandStatus;
import dev.pawl.domain.ErrorCode;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.Output;
import dev.pawl.e2b.client.RunningCommand;
import dev.pawl.store.Commands;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Starts a command at most once, ever: the store binds it to one sandbox, and that one claims it before it starts. */
final class CommandRunner {
    /** The sandbox keeps the time limit. This is for when the process that does so is stuck. */
    private static final Duration OVERTIME = Duration.ofSeconds(30);

    private final Store store;
    private final Launches launches;

    CommandRunner(Store store, Launches launches) {
        this.store = store;
        this.launches = launches;
    }

    void run(Target workspace, int id, Attempt attempt, Helper helper) {
        String projectId = workspace.project().id();
        CommandSpec spec = store.commands().spec(projectId, id).orElseThrow(Fleet::lost);
        if (read(workspace, id).status() == CommandStatus.QUEUED) {
            // In this order, so that a sandbox that has nothing of a command that has begun is known to have lost it.
            helper.describeCommand(id, spec);
            store.commands().begin(projectId, id, workspace.sandbox());
        }
        for (CommandRun command = read(workspace, id); isUnderWay(command) && !attempt.isOver(); ) {
            if (!workspace.sandbox().equals(command.sandbox())) {
                throw Fleet.lost();
            }
            boolean cancelling = command.cancelRequested();
            if (cancelling) {
                helper.cancel(id);
            }
            follow(workspace, command, attempt, helper, OVERTIME.plusSeconds(spec.timeoutSeconds()));
            command = read(workspace, id);
            if (isUnderWay(command) && command.cancelRequested() == cancelling && !attempt.isOver()) {
                throw new BuildFailure(BuildError.of(ErrorCode.COMMAND_LOST));
            }
        }
    }

    /** Returns when the command's record ends, or when somebody has asked to cancel it. */
    private void follow(Target workspace, CommandRun command, Attempt attempt, Helper helper, Duration limit) {
        Reader reader = new Reader(workspace, command);
        RunningCommand running = helper.follow(command.id(), command.outputOffset());
        attempt.whenOver(running::close);
        Runnable stopLooking = attempt.everyTick(() -> store.commands()
                .get(workspace.project().id(), command.id())
                .filter(now -> now.cancelRequested() != command.cancelRequested())
                .ifPresent(now -> running.close()));
        try (running) {
            running.await(limit, reader::add)
                    .ifPresent(exitCode -> Box.succeeded(new CommandResult(exitCode, "", reader.stderr.toString())));
        } finally {
            stopLooking.run();
        }
    }

    private static boolean isUnderWay(CommandRun command) {
        return command.status() == CommandStatus.RUNNING && command.exit() == null;
    }

    private CommandRun read(Target workspace, int id) {
        return store.commands().get(workspace.project().id(), id).orElseThrow(Fleet::lost);
    }

    /** Stores each whole line of a command's record, with the project's secrets masked. */
    private final class Reader {
        /** Several times what the sandbox keeps of a command. The command itself can write to its record. */
        private static final int MAX_RECORD_BYTES = 32 << 20;

        private final String projectId;
        private final int command;
        private final UnaryOperator<String> mask;
        private final ByteArrayOutputStream line = new ByteArrayOutputStream();
        private final StringBuilder stderr = new StringBuilder();
        private long offset;

        Reader(Target workspace, CommandRun command) {
            projectId = workspace.project().id();
            this.command = command.id();
            mask = launches.mask(workspace.project(), workspace.version());
            offset = command.outputOffset();
        }

        void add(Output output) {
            if (offset > MAX_RECORD_BYTES) {
                throw new BuildFailure(BuildError.of(ErrorCode.COMMAND_LOST));
            }
            if (output.channel() == Output.Channel.STDERR) {
                stderr.append(stderr.isEmpty() ? output.text() : "");
                return;
            }
            for (byte next : output.bytes()) {
                offset++;
                line.write(next);
                if (next == '\n') {
                    keep(Helper.Line.parse(line.toByteArray()));
                    line.reset();
                }
            }
        }

        private void keep(Helper.Line read) {
            store.atomically(projectId, () -> {
                store.commands()
                        .print(
                                projectId,
                                command,
                                new Commands.Printed(offset, mask.apply(read.stdout()), mask.apply(read.stderr())));
                Optional.ofNullable(read.exit())
                        .ifPresent(exit -> store.commands().exited(projectId, command, exit));
                return true;
            });
        }
    }
}
