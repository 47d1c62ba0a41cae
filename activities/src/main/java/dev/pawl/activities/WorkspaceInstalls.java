package dev.pawl.activities;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import java.util.stream.Stream;

/** Installs a workspace's dependencies where that works, and tells what the install changed from what a command did. */
final class WorkspaceInstalls {
    /** Stands for the lockfile's hash while an install may be writing it. */
    private static final String ANY = "*";

    private static final String MANIFEST = "package.json";
    private static final String BYTE_ORDER_MARK = "\uFEFF";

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
        store.workspaces().setOwnLockfile(id, ANY + " " + install.lockfile());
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
        store.workspaces()
                .setOwnLockfile(
                        id,
                        box.readProjectFile(install.lockfile())
                                .map(content -> describe(content, install))
                                .orElse(""));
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

    boolean wasCutShort(Target target) {
        return ownLockfile(target).startsWith(ANY);
    }

    void warn(Target target, int command, BuildError error) {
        store.commands()
                .warn(
                        target.project().id(),
                        command,
                        new Warning(
                                Warning.Code.NOT_INSTALLED,
                                "The dependencies were not installed before the command: " + error.message()));
    }

    /** The changes that Pawl itself makes to a version's files, as {@link Helper#scan} takes them. */
    List<String> ownChanges(Target target, int version) {
        Recipe.Install install =
                launches.ofWorkspace(target.project(), version).recipe().install();
        if (install == null) {
            // An earlier version may have had dependencies.
            return wasCutShort(target) ? List.of() : List.of(ownLockfile(target));
        }
        Stream<String> lockfiles = Stream.concat(
                Stream.of(ownLockfile(target)),
                launches
                        .recordedLockfile(target.project(), install)
                        .map(content -> describe(content, install))
                        .stream());
        Optional<String> manifest = store.trees()
                .at(target.project(), version)
                .read(MANIFEST)
                .map(content -> new String(content, UTF_8))
                .filter(text -> text.startsWith(BYTE_ORDER_MARK))
                .map(text -> Hashes.sha256(text.substring(1)) + " " + MANIFEST);
        return Stream.concat(lockfiles, manifest.stream()).toList();
    }

    private static String describe(byte[] lockfile, Recipe.Install install) {
        return Hashes.sha256(lockfile) + " " + install.lockfile();
    }

    private String ownLockfile(Target target) {
        return store.workspaces()
                .get(target.project().id())
                .map(Workspace::ownLockfile)
                .orElse("");
    }
}
