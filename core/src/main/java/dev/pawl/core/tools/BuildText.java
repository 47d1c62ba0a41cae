package dev.pawl.core.tools;

import dev.pawl.core.build.BuildService;
import dev.pawl.core.build.BuildView;
import dev.pawl.core.build.ErrorView;
import dev.pawl.domain.build.Blame;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.Warning;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Tells a model how a build ended, and what to do about it. */
record BuildText(BuildService builds) {
    private static final int LOG_CHARS = 6000;
    private static final int MAX_WARNINGS = 10;

    /** The verdict on a version that was just stored. */
    CompletableFuture<ToolResult> on(Tool.Caller caller, CompletableFuture<BuildView> stored) {
        return stored.thenCompose(build -> await(caller, build.version(), ToolText::new));
    }

    /** Adds the verdict to a preface, which is written once the verdict is in. */
    CompletableFuture<ToolResult> await(Tool.Caller caller, int version, Supplier<ToolText> preface) {
        return follow(caller, version).thenApply(last -> {
            ToolText output = preface.get();
            if (last.version() != version) {
                output.line("Version " + version + " was overtaken by version " + last.version() + ".");
            }
            return describe(last, output);
        });
    }

    /** A model that makes several edits at once gets the verdict of the last on each. */
    private CompletableFuture<BuildView> follow(Tool.Caller caller, int version) {
        return builds.get(caller.tenant(), caller.project(), String.valueOf(version), caller.timeLeft())
                .thenCompose(build -> build.supersededBy() == null
                        ? CompletableFuture.completedFuture(build)
                        : follow(caller, build.supersededBy()));
    }

    private static ToolResult describe(BuildView build, ToolText output) {
        BuildStatus status = BuildStatus.valueOf(build.status().toUpperCase(Locale.ROOT));
        output.line("Version " + build.version() + " " + outcome(status, build));
        ErrorView error = build.error();
        if (error != null) {
            explain(error, output);
        }
        warn(build.warnings(), output);
        String cancelled = status == BuildStatus.CANCELLED ? status.name() : null;
        return ToolResult.of(output, build)
                .failedWith(error == null ? cancelled : error.code().name());
    }

    static void warn(List<Warning> warnings, ToolText output) {
        warnings.stream()
                .limit(MAX_WARNINGS)
                .forEach(warning -> output.clipped(
                        "Warning " + warning.code() + ": " + warning.message(), ToolText.MAX_LINE_CHARS));
        if (warnings.size() > MAX_WARNINGS) {
            output.leftOut((warnings.size() - MAX_WARNINGS) + " more warnings are left out.");
        }
    }

    private static String outcome(BuildStatus status, BuildView build) {
        return switch (status) {
            case READY -> "passed its check. The preview is at " + build.previewUrl();
            case STORED -> "is stored, and was not checked.";
            case QUEUED, RUNNING ->
                "is stored, and its check has not ended. Call build_status to wait for the verdict.";
            case FAILED -> "is stored, but it does not work, and there is no preview yet.";
            case ROLLED_BACK ->
                "is stored, but it does not work. The preview stays on version " + build.liveVersion() + ".";
            case SUPERSEDED, CANCELLED -> "is stored, and its check was " + build.status() + ".";
        };
    }

    private static void explain(ErrorView error, ToolText output) {
        String place =
                error.file() == null ? "" : " in " + error.file() + (error.line() == null ? "" : ":" + error.line());
        String cause = error.packageName() == null ? "" : " (package " + error.packageName() + ")";
        output.clipped(error.code() + place + cause + ": " + error.message(), LOG_CHARS);
        if (error.logTail() != null && !error.logTail().isBlank()) {
            output.line("End of the log:").clipped(error.logTail().strip(), LOG_CHARS);
        }
        output.line(
                error.code().blame() == Blame.CODE
                        ? "The files keep this change, so fix it with another, or go back with restore."
                        : "The fault is the platform's and not the code's. Call apply_changes with no arguments to try again.");
    }
}
