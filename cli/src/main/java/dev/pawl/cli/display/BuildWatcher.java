package dev.pawl.cli.display;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Build;
import dev.pawl.cli.api.Event;
import dev.pawl.cli.api.EventFeed;
import dev.pawl.cli.api.Json;
import dev.pawl.cli.api.Route;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.ExitCode;
import tools.jackson.databind.JsonNode;

/** Shows builds from their start to their verdict, one at a time. */
public record BuildWatcher(ApiClient api, StepDisplay progress, Duration patience) {

    /** Prints the verdict as a command's result, and returns the command's exit code. */
    public int report(Build build, String summary, Output out) throws InterruptedException {
        JsonNode json = awaitVerdict(build, summary);
        Build ended = Build.of(json);
        out.show(json, () -> BuildSummary.describe(ended));
        return ended.isReady() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** Returns the ended build, as the API wrote it. */
    public JsonNode awaitVerdict(Build build, String summary) throws InterruptedException {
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
