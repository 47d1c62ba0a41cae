package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartAndStopTest {
    @TempDir
    Path folder;

    @Test
    void refusesToStartWithNoKey() {
        assertThatThrownBy(() -> new Api(folder, "")).hasStackTraceContaining("There is no API key");
    }

    @Test
    void aStopEndsWaitsAndStreamsCleanlyAndLosesNothing() throws Exception {
        String project = Api.newProject();
        CompletableFuture<Api.Reply> waiting;
        Stream<String> stream;
        try (Api api = new Api(folder, Api.KEY)) {
            waiting = api.start(
                    "POST", project + "/builds", BodyPublishers.ofString(Api.files("a", "1")), "Prefer", "wait=600");
            await().until(() -> api.get(project).status() == 200);
            stream = Api.HTTP
                    .send(api.request(project + "/events").build(), BodyHandlers.ofLines())
                    .body();
        }
        assertThat(waiting.join().status()).isEqualTo(202);
        assertThat(stream.toList()).startsWith(": keep-alive");
        try (Api api = new Api(folder, Api.KEY)) {
            assertThat(api.get(project).at("/headVersion")).isEqualTo("1");
        }
    }
}
