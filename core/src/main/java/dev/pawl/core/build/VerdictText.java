package dev.pawl.core.build;

import dev.pawl.core.Texts;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.Blame;
import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.Places;
import dev.pawl.domain.build.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a model how a build ended, and what to do about it. */
public final class VerdictText {
    private static final int MAX_WARNINGS = 10;
    private static final int MAX_CHARS = 2000;
    private static final int LOG_CHARS = 6000;

    private VerdictText() {}

    static String of(Build build, List<BuildError> errors, @Nullable Integer liveVersion, String previewUrl) {
        List<String> lines = new ArrayList<>();
        lines.add("Version " + build.version() + " " + outcome(build.status(), liveVersion, previewUrl));
        errors.forEach(error -> lines.add(describe(error)));
        if (!errors.isEmpty()) {
            BuildError first = errors.getFirst();
            if (first.logTail() != null && !first.logTail().isBlank()) {
                lines.add("End of the log:\n" + Texts.shorten(first.logTail().strip(), LOG_CHARS));
            }
            lines.add(
                    first.code().blame() == Blame.CODE
                            ? "The files keep this change, so fix it with another, or go back with restore."
                            : "The fault is the platform's and not the code's. Call apply_changes with no arguments to try again.");
        }
        lines.addAll(warnings(build.warnings()));
        return String.join("\n", lines);
    }

    public static List<String> warnings(List<Warning> warnings) {
        Stream<String> first = warnings.stream()
                .limit(MAX_WARNINGS)
                .map(warning -> Texts.shorten("Warning " + warning.code() + ": " + warning.message(), MAX_CHARS));
        int more = warnings.size() - MAX_WARNINGS;
        return Stream.concat(first, more > 0 ? Stream.of("[" + more + " more warnings are left out.]") : Stream.empty())
                .toList();
    }

    private static String outcome(BuildStatus status, @Nullable Integer liveVersion, String previewUrl) {
        return switch (status) {
            case READY -> "passed its check. The preview is at " + previewUrl;
            case STORED -> "is stored, and was not checked.";
            case QUEUED, RUNNING ->
                "is stored, and its check has not ended. Call build_status to wait for the verdict.";
            case FAILED -> "is stored, but it does not work, and no version is being served.";
            case ROLLED_BACK -> "is stored, but it does not work. The preview stays on version " + liveVersion + ".";
            case SUPERSEDED, CANCELLED -> "is stored, and its check was " + WireNames.name(status) + ".";
        };
    }

    private static String describe(BuildError error) {
        String place = Places.in(error.file(), error.line());
        String cause = error.packageName() == null ? "" : " (package " + error.packageName() + ")";
        return Texts.shorten(error.code() + place + cause + ": " + error.message(), MAX_CHARS);
    }
}
