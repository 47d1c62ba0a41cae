package dev.pawl.cli;

import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.ExitCode;
import tools.jackson.databind.JsonNode;

/** Shows builds from their start to their verdict, one at a time. */
final class BuildWatcher {
    private final ApiClient api;
    private final Progress progress;
    private final Duration patience;

    BuildWatcher(ApiClient api, Progress progress, Duration patience) {
        this.api = api;
        this.progress = progress;
        this.patience = patience;
    }

    /** Prints the verdict as a command's result, and returns the command's exit code. */
    int report(Build build, String summary, Output out) throws InterruptedException {
        JsonNode json = awaitVerdict(build, summary);
        Build ended = Build.of(json);
        out.show(json, () -> Verdict.describe(ended));
        return ended.isReady() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** Returns the ended build, as the API wrote it. */
    JsonNode awaitVerdict(Build build, String summary) throws InterruptedException {
        progress.headline("Building version " + build.version() + " of " + build.project() + " (" + summary + ")");
        Route events = Route.project(build.project(), "events").with("version", build.version());
        JsonNode ended = new EventFeed(api, events, patience, progress::note)
                .follow(
                        this::show,
                        () -> Optional.of(api.get(Route.project(build.project(), "builds", build.version())))
                                .filter(latest -> Build.of(latest).hasEnded()));
        Build.of(ended).steps().forEach(progress::step);
        progress.rest();
        return ended;
    }

    private void show(Event event) {
        switch (event.name()) {
            case "step" -> progress.step(Json.MAPPER.treeToValue(event.data(), Build.Step.class));
            case "log" -> progress.log(event.data().path("line").asString(""));
            case "notice" -> progress.note(event.data().path("message").asString(""));
            default -> {}
        }
    }
}
