package dev.pawl.activities.sandbox;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.diagnosis.InstallLog;
import dev.pawl.activities.diagnosis.LogText;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.Warning;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;

/** Runs an install, or joins the one that runs, in a preview, a workspace or a spare. */
@Named
public record InstallRunner(ActivitySettings settings) {
    /**
     * Gives the warnings of an install that worked, and throws if it did not.
     *
     * @param log takes the lines that no earlier attempt has had
     */
    public List<Warning> run(
            Target target, Attempt attempt, SandboxHandle handle, Recipe.Install install, Consumer<List<String>> log) {
        SandboxLogs.Followed end = SandboxLogs.follow(
                attempt,
                handle.install(target.epoch(), target.version(), install),
                settings.installLimit(),
                new LogBuffer(0, attempt.progress()),
                chunk -> {
                    log.accept(chunk.lines());
                    attempt.progress(chunk.to());
                });
        if (attempt.isOver()) {
            throw new CancellationException("Another attempt follows the install");
        }
        if (end.exitCode().isEmpty()) {
            String message =
                    "The install did not end within " + settings.installLimit().toSeconds() + " seconds.";
            throw new BuildFailure(
                    BuildError.of(ErrorCode.INSTALL_TIMEOUT, message).withLog(LogText.ending(end.tail())));
        }
        SandboxHandle.succeeded(new CommandResult(end.exitCode().getAsInt(), "", end.stderr()));
        // The next attempt, if there is one, starts a new log.
        attempt.progress(0);
        int exitCode = SandboxHandle.jobExitCode(end.stderr());
        if (exitCode != 0) {
            throw new BuildFailure(InstallLog.failure(exitCode, end.tail()));
        }
        return InstallLog.warnings(end.tail());
    }
}
