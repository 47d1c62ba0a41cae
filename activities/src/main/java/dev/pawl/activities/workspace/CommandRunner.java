package dev.pawl.activities.workspace;

import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.sandbox.SandboxFleet;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.WorkspaceClient;
import dev.pawl.core.secrets.Secrets;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.command.CommandRun;
import dev.pawl.domain.command.CommandSpec;
import dev.pawl.domain.command.CommandStatus;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.Output;
import dev.pawl.e2b.client.RunningCommand;
import dev.pawl.store.command.Commands;
import dev.pawl.store.database.Transactions;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Starts a command at most once, ever: the store binds it to one sandbox, and that one claims it before it starts. */
@Named
record CommandRunner(Commands commands, Transactions transactions, Secrets secrets) {
    /** The sandbox keeps the time limit. This is for when the process that does so is stuck. */
    private static final Duration OVERTIME = Duration.ofSeconds(30);

    void run(Target workspace, int id, Attempt attempt, WorkspaceClient client) {
        String projectId = workspace.projectId();
        CommandSpec spec = commands.spec(projectId, id).orElseThrow(SandboxFleet::lost);
        if (read(workspace, id).status() == CommandStatus.QUEUED) {
            // In this order, so that a sandbox that has nothing of a command that has begun is known to have lost it.
            client.describeCommand(id, spec);
            commands.begin(projectId, id, workspace.sandbox());
        }
        for (CommandRun command = read(workspace, id); isUnderWay(command) && !attempt.isOver(); ) {
            if (!workspace.sandbox().equals(command.sandbox())) {
                throw SandboxFleet.lost();
            }
            boolean cancelling = command.cancelRequested();
            if (cancelling) {
                client.cancel(id);
            }
            follow(workspace, command, spec, attempt, client);
            command = read(workspace, id);
            if (isUnderWay(command) && command.cancelRequested() == cancelling && !attempt.isOver()) {
                throw BuildFailure.of(ErrorCode.COMMAND_LOST);
            }
        }
    }

    /** Returns when the command's record ends, or when somebody has asked to cancel it. */
    private void follow(
            Target workspace, CommandRun command, CommandSpec spec, Attempt attempt, WorkspaceClient client) {
        Reader reader = new Reader(workspace, command, spec);
        RunningCommand running = client.follow(command.id(), command.outputOffset());
        attempt.whenOver(running::close);
        Runnable stopLooking = attempt.everyTick(() -> commands.get(workspace.projectId(), command.id())
                .filter(now -> now.cancelRequested() != command.cancelRequested())
                .ifPresent(now -> running.close()));
        try (running) {
            running.await(OVERTIME.plusSeconds(spec.timeoutSeconds()), reader::add)
                    .ifPresent(exitCode ->
                            SandboxHandle.succeeded(new CommandResult(exitCode, "", reader.stderr.toString())));
        } finally {
            stopLooking.run();
        }
    }

    private static boolean isUnderWay(CommandRun command) {
        return command.status() == CommandStatus.RUNNING && command.exit() == null;
    }

    private CommandRun read(Target workspace, int id) {
        return commands.get(workspace.projectId(), id).orElseThrow(SandboxFleet::lost);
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

        Reader(Target workspace, CommandRun command, CommandSpec spec) {
            projectId = workspace.projectId();
            this.command = command.id();
            mask = secrets.ofWorkspace(workspace.project(), workspace.version(), spec.env());
            offset = command.outputOffset();
        }

        void add(Output output) {
            if (offset > MAX_RECORD_BYTES) {
                throw BuildFailure.of(ErrorCode.COMMAND_LOST);
            }
            if (output.channel() == Output.Channel.STDERR) {
                stderr.append(stderr.isEmpty() ? output.text() : "");
                return;
            }
            for (byte next : output.bytes()) {
                offset++;
                line.write(next);
                if (next == '\n') {
                    keep(WorkspaceClient.Line.parse(line.toByteArray()));
                    line.reset();
                }
            }
        }

        private void keep(WorkspaceClient.Line read) {
            transactions.run(projectId, () -> {
                commands.print(
                        projectId,
                        command,
                        new Commands.Printed(offset, mask.apply(read.stdout()), mask.apply(read.stderr())));
                Optional.ofNullable(read.exit()).ifPresent(exit -> commands.exited(projectId, command, exit));
            });
        }
    }
}
