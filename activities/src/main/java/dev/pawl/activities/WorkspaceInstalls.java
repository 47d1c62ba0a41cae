package dev.pawl.activities;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.sandbox.Box;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.Recipe;
import dev.pawl.domain.Warning;
import dev.pawl.store.Store;
import dev.pawl.store.Workspace;
import dev.pawl.workflows.Target;
import java.util.List;
import java.util.Optional;

/** Installs a workspace's dependencies where that works. */
final class WorkspaceInstalls {
    private final Store store;
    private final Launches launches;
    private final Logs logs;
    private final ActivitySettings settings;

    WorkspaceInstalls(Store store, Launches launches, Logs logs, ActivitySettings settings) {
        this.store = store;
        this.launches = launches;
        this.logs = logs;
        this.settings = settings;
    }

    void run(Target target, int command, Attempt attempt, Box box) {
        String id = target.project().id();
        Recipe.Install install = requireNonNull(launches.recipe(target).install());
        try {
            Logs.Followed end = logs.install(
                    target, attempt, box.install(target.epoch(), target.version(), install), settings.installLimit());
            if (attempt.isOver()) {
                return;
            }
            attempt.progress(0);
            Installs.outcome(
                    end.exitCode().orElseThrow(() -> new BuildFailure(BuildError.of(ErrorCode.INSTALL_TIMEOUT))),
                    end.stderr(),
                    end.tail());
        } catch (BuildFailure failure) {
            if (failure.error().code() == ErrorCode.SANDBOX_LOST) {
                throw failure;
            }
            if (failure.error().code() == ErrorCode.INSTALL_TIMEOUT) {
                box.helper(target.epoch()).stopInstall();
            }
            BuildError error = failure.error().mapText(launches.mask(target.project(), target.version()));
            // A registry that is down may be back for the next command.
            if (error.code() != ErrorCode.REGISTRY_UNAVAILABLE) {
                store.workspaces().installFailed(id, target.sandbox() + install.key(), error);
            }
            warn(target, command, error);
        }
    }

    /** Whether these very dependencies have failed in this sandbox. The command is told so. */
    boolean failedBefore(Target target, int command, Recipe.Install install) {
        Optional<BuildError> error = store.workspaces()
                .get(target.project().id())
                .filter(workspace -> (target.sandbox() + install.key()).equals(workspace.failedInstall()))
                .map(Workspace::installError);
        error.ifPresent(found -> warn(target, command, found));
        return error.isPresent();
    }

    void warn(Target target, int command, BuildError error) {
        store.commands()
                .warn(
                        target.project().id(),
                        command,
                        new Warning(
                                Warning.Code.NOT_INSTALLED,
                                "The dependencies were not installed in the workspace: " + error.message()));
    }

    /** The lockfile that Pawl writes beside a version's files: its hash, a space, and its path. */
    List<String> ownChanges(Target target, int version) {
        Recipe.Install install =
                launches.ofWorkspace(target.project(), version).recipe().install();
        return install == null
                ? List.of()
                : launches
                        .recordedLockfile(target.project(), install)
                        .map(content -> Hashes.sha256(content) + " " + install.lockfile())
                        .stream()
                        .toList();
    }
}
