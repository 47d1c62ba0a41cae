package dev.pawl.activities;

import dev.pawl.activities.diagnosis.InstallLog;
import dev.pawl.activities.diagnosis.LogText;
import dev.pawl.activities.sandbox.Box;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.Recipe;
import dev.pawl.domain.Warning;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import java.util.List;
import java.util.Optional;

/** Runs a version's install, or joins it, and keeps the lockfile that it leaves. */
final class Installs {
    private final Store store;
    private final Logs logs;
    private final ActivitySettings settings;

    Installs(Store store, Logs logs, ActivitySettings settings) {
        this.store = store;
        this.logs = logs;
        this.settings = settings;
    }

    void run(Target target, Attempt attempt, Box box, Recipe.Install install) {
        Logs.Followed end = logs.install(
                target, attempt, box.install(target.epoch(), target.version(), install), settings.installLimit());
        if (end.exitCode().isEmpty()) {
            String message =
                    "The install did not end within " + settings.installLimit().toSeconds() + " seconds.";
            throw new BuildFailure(
                    BuildError.of(ErrorCode.INSTALL_TIMEOUT, message).withLog(LogText.ending(end.tail())));
        }
        // The next attempt, if there is one, starts a new log.
        attempt.progress(0);
        Steps.warn(store, target, outcome(end.exitCode().getAsInt(), end.stderr(), end.tail()));
        lockfile(box, install)
                .ifPresent(content -> store.lockfiles().record(target.project(), target.version(), install, content));
    }

    /** The warnings of an install that worked, from what {@link Box#install} printed. Throws if it did not. */
    static List<Warning> outcome(int scriptExitCode, String stderr, String log) {
        Box.succeeded(new CommandResult(scriptExitCode, "", stderr));
        int exitCode = Box.jobExitCode(stderr);
        if (exitCode != 0) {
            throw new BuildFailure(InstallLog.failure(exitCode, log));
        }
        return InstallLog.warnings(log);
    }

    private static Optional<byte[]> lockfile(Box box, Recipe.Install install) {
        try {
            return box.readProjectFile(install.lockfile());
        } catch (E2bException e) {
            if (e.kind() != E2bException.Kind.INVALID) {
                throw e;
            }
            throw new BuildFailure(
                    BuildError.of(ErrorCode.FILE_READ_FAILED, "The lockfile could not be read. " + e.getMessage())
                            .at(install.lockfile(), null));
        }
    }
}
