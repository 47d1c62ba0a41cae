package dev.pawl.activities.sandbox;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.diagnosis.LogText;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.Service;
import dev.pawl.store.command.Workspace;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.Transactions;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Brings a sandbox's services in line with a version's settings. One that runs as it should is left alone. */
@Named
public record ServiceKeeper(
        Transactions transactions,
        Sandboxes sandboxes,
        Workspaces workspaces,
        Events events,
        RecipeCache recipes,
        ActivitySettings settings) {
    private static final Duration LONGEST_START = Duration.ofMinutes(4);

    /** They restart with the server, and one that fails fails the version. */
    public void inPreview(Target target, SandboxHandle handle, int versionBefore, boolean restart) {
        if (!areInPreview(target, versionBefore)) {
            return;
        }
        List<Service> wanted =
                recipes.settings(target.project(), target.version()).servicesOf(true);
        Optional<BuildError> error = ensure(target, handle, wanted, restart);
        if (error.isPresent()) {
            throw new BuildFailure(error.get());
        }
    }

    /** Whether the preview has services to start or to stop. */
    public boolean areInPreview(Target target, int versionBefore) {
        return IntStream.of(target.version(), versionBefore)
                .filter(version -> version > 0)
                .anyMatch(version -> !recipes.settings(target.project(), version)
                        .servicesOf(true)
                        .isEmpty());
    }

    /** One that fails is reported and tried again, and stops neither the others nor a command. */
    public void inWorkspace(Target target, SandboxHandle handle) {
        String id = target.projectId();
        BuildError error = ensure(
                        target,
                        handle,
                        recipes.settings(target.project(), target.version()).servicesOf(false),
                        false)
                .orElse(null);
        transactions.run(id, () -> {
            if (!sandboxes.unsettle(target.sandbox(), target.epoch())) {
                throw SandboxFleet.lost();
            }
            Optional<String> known =
                    workspaces.get(id).map(Workspace::lastError).map(BuildError::message);
            if (error != null && !known.equals(Optional.of(error.message()))) {
                events.notice(id, Event.Notice.WORKSPACE_FAILED, error.message());
            }
            workspaces.setLastError(id, error);
            workspaces.setServing(id, target.sandbox());
        });
    }

    /**
     * Drops the workspace's visitors and holds new ones until {@link #inWorkspace}, so that no edit comes meanwhile.
     * False if it was open to none.
     */
    public boolean shutOutVisitors(Target target, SandboxHandle handle) {
        String id = target.projectId();
        if (workspaces
                .get(id)
                .map(Workspace::serving)
                .filter(target.sandbox()::equals)
                .isEmpty()) {
            return false;
        }
        handle.workspace(target.epoch()).shutOutVisitors();
        workspaces.setServing(id, null);
        return true;
    }

    private Optional<BuildError> ensure(Target target, SandboxHandle handle, List<Service> wanted, boolean restart) {
        UnaryOperator<String> mask = recipes.mask(target);
        return handle
                .workspace(target.epoch())
                .ensureServices(
                        wanted,
                        restart,
                        target.purpose() != Target.Purpose.WORKSPACE,
                        Collections.min(List.of(settings.startLimit(), LONGEST_START)))
                .stream()
                .findFirst()
                .map(failure -> BuildError.of(
                                ErrorCode.SERVICE_FAILED,
                                "The service " + failure.name() + " " + failure.reason() + ".")
                        .withLog(LogText.ending(mask.apply(failure.log()))));
    }
}
