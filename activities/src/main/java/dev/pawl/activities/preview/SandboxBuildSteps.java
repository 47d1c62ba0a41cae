package dev.pawl.activities.preview;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.attempt.AttemptRunner;
import dev.pawl.activities.attempt.AttemptRunner.Rules;
import dev.pawl.activities.attempt.StepReporter;
import dev.pawl.activities.data.DataRestorer;
import dev.pawl.activities.recipe.Encodings;
import dev.pawl.activities.recipe.RecipeCache;
import dev.pawl.activities.sandbox.FileWriter;
import dev.pawl.activities.sandbox.InstallRunner;
import dev.pawl.activities.sandbox.SandboxLogs;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.Step;
import dev.pawl.store.build.Lockfiles;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.version.Trees;
import dev.pawl.workflows.Needs;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.preview.BuildSteps;
import jakarta.inject.Named;

@Named
public record SandboxBuildSteps(
        Trees trees,
        Events events,
        Lockfiles lockfiles,
        RecipeCache recipes,
        AttemptRunner attempts,
        StepReporter steps,
        FileWriter files,
        InstallRunner installs,
        SandboxLogs logs,
        ServerTrial trial,
        DataRestorer data,
        Promotion promotion)
        implements BuildSteps {
    public static final Rules WRITE = Rules.of(ErrorCode.FILE_WRITE_FAILED, ErrorCode.COMMAND_TIMEOUT);

    private static final Rules CHECK = Rules.of(ErrorCode.CHECK_UNAVAILABLE, ErrorCode.CHECK_UNAVAILABLE);
    private static final Rules CONFIRM = Rules.of(ErrorCode.PREVIEW_UNREACHABLE, ErrorCode.PREVIEW_UNREACHABLE);

    @Override
    public Needs writeFiles(Target target) {
        return attempts.getInSandbox(target, WRITE, (attempt, handle) -> {
            steps.begin(target, Step.Name.WRITE_FILES);
            Needs needs = files.write(target, handle);
            steps.warn(target, Encodings.warnings(trees.at(target.project(), target.version())));
            if (target.purpose() == Target.Purpose.WAKE && needs.filesChanged() && !trial.isInNewSandbox(target)) {
                events.notice(
                        target.projectId(),
                        Event.Notice.SANDBOX_REPAIRED,
                        "The sandbox came back with other files, and was given those of version " + target.version()
                                + ".");
            }
            steps.done(target, Step.Name.WRITE_FILES);
            return needs;
        });
    }

    @Override
    public void install(Target target) {
        attempts.runInSandbox(target, Rules.USUAL, (attempt, handle) -> {
            steps.begin(target, Step.Name.INSTALL);
            data.beforeInstall(target, handle);
            Recipe.Install install = requireNonNull(recipes.recipe(target).install());
            steps.warn(target, installs.run(target, attempt, handle, install, logs.ofInstall(target)));
            for (Recipe.Install part : install.parts()) {
                handle.readLockfile(part.lockfile())
                        .ifPresent(content -> lockfiles.record(target.project(), target.version(), part, content));
            }
            steps.done(target, Step.Name.INSTALL);
        });
    }

    @Override
    public void start(Target target) {
        attempts.runInSandbox(target, Rules.USUAL, (attempt, handle) -> trial.start(target, attempt, handle));
    }

    @Override
    public void preview(Target target, Needs needs) {
        attempts.runInSandbox(target, CHECK, (attempt, handle) -> trial.preview(target, needs, attempt, handle));
    }

    @Override
    public void confirm(Target target) {
        attempts.runInSandbox(target, CONFIRM, (attempt, handle) -> trial.confirm(target, attempt, handle));
    }

    @Override
    public boolean promote(Target passed) {
        return promotion.promote(passed);
    }

    @Override
    public void serve(Target live) {
        promotion.serve(live);
    }
}
