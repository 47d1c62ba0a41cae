package dev.pawl.activities.workspace;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.attempt.Attempt;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.activities.sandbox.InstallRunner;
import dev.pawl.activities.sandbox.SandboxLogs;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.secrets.Secrets;
import dev.pawl.core.secrets.WithheldValues;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.project.Settings;
import dev.pawl.store.command.Commands;
import dev.pawl.store.command.Workspace;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Installs a workspace's dependencies where that works. */
@Named
record WorkspaceInstalls(
        Workspaces workspaces,
        Commands commands,
        Trees trees,
        RecipeCache recipes,
        Secrets secrets,
        SandboxLogs logs,
        InstallRunner installs) {

    void run(Target target, int command, Attempt attempt, SandboxHandle handle) {
        String id = target.projectId();
        secrets.noteInstall(target.project(), target.version());
        Recipe.Install install = requireNonNull(recipes.recipe(target).install());
        try {
            installs.run(target, attempt, handle, install, logs.ofInstall(target));
        } catch (BuildFailure failure) {
            if (failure.error().code() == ErrorCode.SANDBOX_LOST) {
                throw failure;
            }
            if (failure.error().code() == ErrorCode.INSTALL_TIMEOUT) {
                handle.workspace(target.epoch()).stopInstall();
            }
            BuildError error = failure.error().mapText(recipes.mask(target));
            // A registry that is down may be back for the next command.
            if (error.code() != ErrorCode.REGISTRY_UNAVAILABLE) {
                workspaces.installFailed(id, target.sandbox() + install.key(), error);
            }
            warn(target, command, error);
        }
    }

    /** Whether these very dependencies have failed in this sandbox. The command is told so. */
    boolean failedBefore(Target target, int command, Recipe.Install install) {
        Optional<BuildError> error = workspaces
                .get(target.projectId())
                .filter(workspace -> (target.sandbox() + install.key()).equals(workspace.failedInstall()))
                .map(Workspace::installError);
        error.ifPresent(found -> warn(target, command, found));
        return error.isPresent();
    }

    void warn(Target target, int command, BuildError error) {
        commands.warn(
                target.projectId(),
                command,
                new Warning(
                        Warning.Code.NOT_INSTALLED,
                        "The dependencies were not installed in the workspace: " + error.message()));
    }

    /** The project's env, which an install gets and may write into files, less what the workspace has by other ways. */
    WithheldValues withheld(Target target, int command, int held, int head) {
        List<Settings> settings = Stream.of(held, head)
                .distinct()
                .map(version -> recipes.settings(target.project(), version))
                .toList();
        List<String> given = new ArrayList<>();
        settings.forEach(each -> each.servicesOf(false)
                .forEach(service -> given.addAll(service.env().values())));
        commands.spec(target.projectId(), command).ifPresent(spec -> {
            given.add(spec.command());
            given.addAll(spec.env().values());
        });
        Set<String> values = secrets.givenToInstalls(target.project());
        settings.forEach(each -> values.addAll(each.env().values()));
        return new WithheldValues(values, given, trees.at(target.project(), held));
    }

    /** The hash of each lockfile that Pawl writes beside a version's files, by its path. */
    Map<String, String> ownFiles(Target target, int version) {
        Map<String, String> own = new HashMap<>();
        Stream.ofNullable(
                        recipes.ofWorkspace(target.project(), version).recipe().install())
                .flatMap(install -> install.parts().stream())
                .forEach(part -> recipes.recordedLockfile(target.project(), part)
                        .ifPresent(content -> own.put(part.lockfile(), Hashes.sha256(content))));
        return own;
    }
}
