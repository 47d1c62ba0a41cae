package dev.pawl.cli;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Follows one build to its verdict, through dropped connections and restarts of the API. */
final class BuildWatcher {
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final ApiClient api;
    private final Build build;
    private final Progress progress;
    private final Duration patience;
    private @Nullable String lastEventId;

    /** The watcher gives up when the API has not answered for {@code patience}. */
    BuildWatcher(ApiClient api, Build build, Progress progress, Duration patience) {
        this.api = api;
        this.build = build;
        this.progress = progress;
        this.patience = patience;
    }

    /** Returns the ended build, as the API wrote it. */
    JsonNode awaitVerdict() throws InterruptedException {
        Instant lostAt = null;
        while (true) {
            showEvents();
            try {
                JsonNode latest = api.getBuild(build.project(), build.version());
                if (Build.of(latest).hasEnded()) {
                    Build.of(latest).steps().forEach(progress::step);
                    return latest;
                }
                lostAt = null;
            } catch (IOException e) {
                if (lostAt == null) {
                    lostAt = Instant.now();
                    progress.note("Lost the connection to Pawl. The build is stored; trying again.");
                } else if (Instant.now().isAfter(lostAt.plus(patience))) {
                    throw api.unreachable(e);
                }
            }
            Thread.sleep(PAUSE.toMillis());
        }
    }

    private void showEvents() {
        try {
            api.streamEvents(build.project(), build.version(), lastEventId, this::show);
        } catch (IOException dropped) {
            // However the stream ends, the build itself says whether to open it again.
        }
    }

    private void show(Event event) {
        if (event.id() != null) {
            lastEventId = event.id();
        }
        switch (event.name()) {
            case "step" -> progress.step(Json.MAPPER.treeToValue(event.data(), Build.Step.class));
            case "log" -> progress.log(event.data().path("line").asString(""));
            case "notice" -> progress.note(event.data().path("message").asString(""));
            default -> {}
        }
    }
}
