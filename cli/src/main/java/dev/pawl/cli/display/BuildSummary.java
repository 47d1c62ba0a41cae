package dev.pawl.cli.display;

import dev.pawl.cli.api.Build;

/** Puts an ended build into words. */
public final class BuildSummary {
    private BuildSummary() {}

    public static String describe(Build build) {
        var text = new StringBuilder("\n");
        for (Build.Warning warning : build.warnings()) {
            text.append("Warning: %s (%s)\n".formatted(warning.message(), warning.code()));
        }
        text.append(headline(build)).append('\n');
        if (build.error() != null) {
            text.append('\n').append(describe(build.error()).indent(2)).append('\n');
        }
        build.errors().stream()
                .skip(1)
                .forEach(other -> text.append(describe(other).indent(2)).append('\n'));
        if (build.previewUrl() != null && build.liveVersion() != null) {
            text.append("  Preview   ").append(build.previewUrl());
            text.append(build.isReady() ? "\n" : "  (version " + build.liveVersion() + ")\n");
        }
        if (build.workflowUrl() != null) {
            text.append("  Temporal  ").append(build.workflowUrl()).append('\n');
        }
        return TerminalText.printable(text.toString());
    }

    private static String headline(Build build) {
        String version = "Version " + build.version() + " of " + build.project();
        return switch (build.status()) {
            case "ready" -> version + " is ready.";
            case "failed" -> version + " failed.";
            case "rolled_back" -> version + " failed, and was rolled back.";
            case "superseded" -> version + " was superseded by version " + build.supersededBy() + ".";
            default -> version + " was " + build.status() + ".";
        };
    }

    public static String describe(Build.Failure error) {
        var text = new StringBuilder(error.code());
        if (error.file() != null) {
            text.append(" at ").append(error.file()).append(error.line() == null ? "" : ":" + error.line());
        }
        if (error.packageName() != null) {
            text.append(" (package ").append(error.packageName()).append(')');
        }
        text.append('\n').append(error.message()).append('\n');
        if (error.logTail() != null && !error.logTail().isBlank()) {
            text.append('\n');
            error.logTail()
                    .lines()
                    .forEach(line -> text.append("| ").append(line).append('\n'));
        }
        if (error.blame().equals("platform")) {
            text.append("\nThe fault is not in your files. Try again.\n");
        }
        return text.toString();
    }
}
