package dev.pawl.core.tools;

import dev.pawl.core.build.BuildService;
import dev.pawl.core.build.BuildView;
import dev.pawl.core.build.DiagnosticsService;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.Diagnostic;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Waits for a verdict and its diagnostics, and gives them to a model. */
record BuildText(BuildService builds, DiagnosticsService diagnostics) {
    private static final Duration DIAGNOSTICS_WAIT = Duration.ofSeconds(15);
    private static final int MAX_DIAGNOSTICS = 20;

    /** The verdict on a version that was just stored. */
    CompletableFuture<ToolResult> on(Tool.Caller caller, CompletableFuture<BuildView> stored) {
        return stored.thenCompose(build -> await(caller, build.version(), ToolText::new));
    }

    /** Adds the verdict to a preface, which is written once the verdict is in. */
    CompletableFuture<ToolResult> await(Tool.Caller caller, int version, Supplier<ToolText> preface) {
        return follow(caller, version)
                .thenCompose(last -> added(caller, last).thenApply(added -> {
                    ToolText output = preface.get();
                    if (last.version() != version) {
                        output.line("Version " + version + " was overtaken by version " + last.version() + ".");
                    }
                    return describe(last, added, output);
                }));
    }

    /** A model that makes several edits at once gets the verdict of the last on each. */
    private CompletableFuture<BuildView> follow(Tool.Caller caller, int version) {
        return builds.get(caller.tenant(), caller.project(), String.valueOf(version), caller.timeLeft())
                .thenCompose(build -> build.supersededBy() == null
                        ? CompletableFuture.completedFuture(build)
                        : follow(caller, build.supersededBy()));
    }

    private CompletableFuture<List<Diagnostic>> added(Tool.Caller caller, BuildView build) {
        Duration wait = Collections.min(List.of(caller.timeLeft(), DIAGNOSTICS_WAIT));
        return diagnostics.added(
                caller.tenant(), caller.project(), build.version(), build.hasEnded() ? wait : Duration.ZERO);
    }

    private static ToolResult describe(BuildView build, List<Diagnostic> added, ToolText output) {
        output.clipped(build.text(), ToolText.MAX_CHARS / 2);
        if (!added.isEmpty()) {
            output.line("It has new type errors or undefined names, which may fail when that code runs:");
        }
        added.stream()
                .limit(MAX_DIAGNOSTICS)
                .forEach(each -> output.offer(each.file() + ":" + each.line() + ": " + each.message()));
        if (added.size() > MAX_DIAGNOSTICS) {
            output.leftOut((added.size() - MAX_DIAGNOSTICS) + " more are left out.");
        }
        String cancelled = build.status().equals("cancelled") ? BuildStatus.CANCELLED.name() : null;
        return ToolResult.of(output, build)
                .failedWith(
                        build.error() == null ? cancelled : build.error().code().name());
    }
}
