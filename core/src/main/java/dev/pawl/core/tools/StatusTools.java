package dev.pawl.core.tools;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.pawl.core.build.BuildService;
import dev.pawl.core.build.BuildView;
import dev.pawl.core.memory.Budget;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.core.project.EventService;
import dev.pawl.core.project.LogPage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Tools that report on builds. They wake nothing. */
record StatusTools(BuildService builds, EventService events, BuildText verdicts, NodeBudget budget) {
    private static final int RECENT_VERSIONS = 10;
    private static final int DEFAULT_LINES = 100;

    record Status(
            @JsonPropertyDescription(Arguments.VERSION) @Nullable
            Integer version) {}

    record Logs(
            @JsonPropertyDescription("Only the lines of this version. By default, those of all versions.") @Nullable
            Integer version,

            @JsonPropertyDescription("How many lines, up to 1000. Default 100.") @Nullable
            Integer limit,

            @JsonPropertyDescription("To read further back: the number that the last call gave.") @Nullable
            Integer before) {}

    List<Tool<?>> tools() {
        return List.of(
                new Tool<>("build_status", Tool.Effect.READS, """
                        Get the verdict on a version: whether the app works, with the preview's URL or the error. It \
                        waits for a check that is under way, and also lists the recent versions.""", Status.class, this::status),
                Tool.reading("logs", """
                        Read the end of what the package install and the app's server have printed. For the \
                        browser's console, use browse.""", Logs.class, this::logs));
    }

    private CompletableFuture<ToolResult> status(Tool.Caller caller, Status status) {
        return builds.get(caller.tenant(), caller.project(), Arguments.version(status.version()), Duration.ZERO)
                .thenCompose(build -> verdicts.await(caller, build.version(), () -> recentVersions(caller)));
    }

    private ToolText recentVersions(Tool.Caller caller) {
        ToolText output = new ToolText().line("Recent versions:");
        for (BuildView build : builds.history(caller.tenant(), caller.project(), null, RECENT_VERSIONS)
                .builds()) {
            output.clipped(build.version() + "\t" + build.status() + "\t" + Objects.toString(build.message(), ""), 300);
        }
        return output.line("");
    }

    private ToolResult logs(Tool.Caller caller, Logs logs) {
        try (Budget.Hold _ = budget.reply(caller.tenant(), 0)) {
            return latestLogs(caller, logs);
        }
    }

    private ToolResult latestLogs(Tool.Caller caller, Logs logs) {
        LogPage page = events.latestLogs(
                caller.tenant(),
                caller.project(),
                Objects.toString(logs.version(), null),
                logs.before() == null ? Long.MAX_VALUE : logs.before(),
                Objects.requireNonNullElse(logs.limit(), DEFAULT_LINES));
        // The newest lines get the room, and are then shown oldest first.
        ToolText room = new ToolText();
        Deque<LogPage.Line> kept = new ArrayDeque<>();
        page.lines().stream().takeWhile(line -> room.offer(format(line))).forEach(kept::addFirst);
        ToolText output = new ToolText();
        if (kept.isEmpty()) {
            output.line("Nothing was printed.");
        } else if (page.next() != null || kept.size() < page.lines().size()) {
            output.leftOut("Earlier lines are left out. Read them with before "
                    + kept.getFirst().id() + ".");
        }
        kept.forEach(line -> output.clipped(format(line), ToolText.MAX_LINE_CHARS));
        return ToolResult.of(output, Map.of("lines", kept.size()));
    }

    private static String format(LogPage.Line line) {
        return "v" + line.version() + " " + line.source() + ": " + line.line();
    }
}
