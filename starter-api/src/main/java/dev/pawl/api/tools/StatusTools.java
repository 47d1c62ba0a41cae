package dev.pawl.api.tools;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.pawl.api.model.BuildView;
import dev.pawl.api.model.LogPage;
import dev.pawl.api.service.BuildService;
import dev.pawl.api.service.EventService;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Tools that report on builds. They wake nothing. */
final class StatusTools {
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

    private final BuildService builds;
    private final EventService events;
    private final Verdicts verdicts;

    StatusTools(BuildService builds, EventService events) {
        this.builds = builds;
        this.events = events;
        this.verdicts = new Verdicts(builds);
    }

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

    private Output recentVersions(Tool.Caller caller) {
        Output output = new Output().line("Recent versions:");
        for (BuildView build : builds.history(caller.tenant(), caller.project(), null, RECENT_VERSIONS)
                .builds()) {
            output.clipped(build.version() + "\t" + build.status() + "\t" + Objects.toString(build.message(), ""), 300);
        }
        return output.line("");
    }

    private ToolResult logs(Tool.Caller caller, Logs logs) {
        LogPage page = events.latestLogs(
                caller.tenant(),
                caller.project(),
                Objects.toString(logs.version(), null),
                logs.before() == null ? Long.MAX_VALUE : logs.before(),
                Objects.requireNonNullElse(logs.limit(), DEFAULT_LINES));
        // The newest lines get the room, and are then shown oldest first.
        Output room = new Output();
        Deque<LogPage.Line> kept = new ArrayDeque<>();
        page.lines().stream().takeWhile(line -> room.offer(format(line))).forEach(kept::addFirst);
        Output output = new Output();
        if (kept.isEmpty()) {
            output.line("Nothing was printed.");
        } else if (page.next() != null || kept.size() < page.lines().size()) {
            output.leftOut("Earlier lines are left out. Read them with before "
                    + kept.getFirst().id() + ".");
        }
        kept.forEach(line -> output.clipped(format(line), Output.MAX_LINE_CHARS));
        return ToolResult.of(output, Map.of("lines", kept.size()));
    }

    private static String format(LogPage.Line line) {
        return "v" + line.version() + " " + line.source() + ": " + line.line();
    }
}
