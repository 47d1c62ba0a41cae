package dev.pawl.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Help;
import picocli.CommandLine.Help.Ansi;

@Timeout(30)
class BuildCommandTest {
    private static final String QUEUED = """
            {"project": "shop", "version": 4, "status": "queued"}""";
    private static final String READY = """
            {"project": "shop", "version": 4, "status": "ready", "liveVersion": 4, "newField": 1,
             "previewUrl": "http://abc.localhost:81", "workflowUrl": "http://localhost:82/build",
             "steps": [{"name": "install", "status": "done", "attempts": 1, "durationMs": 2100},
                       {"name": "start", "status": "done", "attempts": 2, "durationMs": 40}]}""";
    private static final String EVENTS = """
            : hello

            id: 7
            event: step
            data: {"name": "install", "status": "running", "attempts": 1}

            id:8
            event:step
            data:{"name": "install", "status": "done", "attempts": 1, "durationMs": 2100}

            """;

    private final MockWebServer api = new MockWebServer();
    private final Map<String, String> environment = new HashMap<>();
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    Path home;

    private Path shop;

    @BeforeEach
    void start() throws IOException {
        api.start(InetAddress.getLoopbackAddress(), 0);
        environment.put("PAWL_HOME", home.toString());
        Files.writeString(home.resolve("dev.json"), """
                {"apiUrl": "%s", "apiKey": "dev-key"}""".formatted(api.url("/")));
        shop = Files.createDirectory(home.resolve("shop"));
        Files.writeString(shop.resolve("index.html"), "hi");
    }

    @AfterEach
    void stop() {
        api.close();
    }

    @Test
    void sendsTheWholeFolderExactly() throws Exception {
        Files.write(shop.resolve("run"), new byte[] {0, -1, -2});
        assertThat(shop.resolve("run").toFile().setExecutable(true)).isTrue();
        answer(QUEUED, EVENTS, READY);

        assertThat(build()).isZero();

        RecordedRequest request = api.takeRequest();
        assertThat(request.getTarget()).isEqualTo("/v1/projects/shop/builds");
        assertThat(request.getHeaders().get("Authorization")).isEqualTo("Bearer dev-key");
        assertThat(Json.MAPPER.readTree(request.getBody().utf8())).isEqualTo(Json.MAPPER.readTree("""
                {"replace": true, "files": [
                  {"path": "index.html", "content": "aGk=", "encoding": "base64", "executable": false},
                  {"path": "run", "content": "AP/+", "encoding": "base64", "executable": true}]}"""));
    }

    @Test
    void showsEachStepOnceAndThenTheLinks() {
        answer(QUEUED, EVENTS, READY);

        assertThat(build()).isZero();
        assertThat(out).hasToString("""
                Building version 4 of shop (1 file)
                  … Install
                  ✓ Install           2.1 s
                  ✓ Start server      40 ms  attempt 2

                Version 4 of shop is ready.
                  Preview   http://abc.localhost:81
                  Temporal  http://localhost:82/build
                """);
    }

    @Test
    void withJsonStdoutHoldsOnlyTheBuild() {
        answer(QUEUED, EVENTS, READY);

        assertThat(build("--json")).isZero();
        assertThat(Json.MAPPER.readTree(out.toString())).isEqualTo(Json.MAPPER.readTree(READY));
        assertThat(err.toString()).contains("✓ Install");
    }

    @Test
    void aBrokenBuildIsExplainedAndFails() {
        answer(QUEUED, "", """
                {"project": "shop", "version": 4, "status": "rolled_back", "liveVersion": 3,
                 "previewUrl": "http://abc.localhost:81",
                 "error": {"code": "MISSING_EXPORT", "blame": "code", "message": "No export Cart",
                           "file": "src/App.tsx", "line": 2, "logTail": "\\u001b[2Jred\\u0007 text"}}""");

        assertThat(build()).isEqualTo(1);
        assertThat(out.toString())
                .containsSubsequence(
                        "failed, and was rolled back",
                        "MISSING_EXPORT at src/App.tsx:2",
                        "No export Cart",
                        "| red text",
                        "http://abc.localhost:81  (version 3)");
    }

    @Test
    void resumesAStreamThatWasCutInsideAnEvent() throws Exception {
        answer(QUEUED, EVENTS + "id: 9\nevent: step\ndata: {\"na");
        api.enqueue(new MockResponse.Builder().code(502).build());
        answer("", READY);

        assertThat(build()).isZero();

        api.takeRequest();
        assertThat(api.takeRequest().getTarget()).isEqualTo("/v1/projects/shop/events?version=4");
        api.takeRequest();
        assertThat(api.takeRequest().getHeaders().get("Last-Event-ID")).isEqualTo("8");
    }

    @Test
    void givesUpOnAnApiThatStaysAway() {
        api.close();
        try (var client = new ApiClient(Endpoint.find(environment));
                var progress = new Progress(new PrintWriter(out), Ansi.OFF)) {
            var watcher = new BuildWatcher(client, Build.of(Json.MAPPER.readTree(QUEUED)), progress, Duration.ZERO);

            assertThatThrownBy(watcher::awaitVerdict).hasMessageStartingWith("No answer from Pawl at http://");
        }
    }

    @Test
    void aRefusalIsShownInTheApisWords() {
        api.enqueue(new MockResponse.Builder().code(413).body("""
                {"code": "TOO_LARGE", "detail": "Too many files."}""").build());

        assertThat(build()).isEqualTo(1);
        assertThat(err).hasToString("pawl: Too many files. (TOO_LARGE)\n");
    }

    @Test
    void variablesOverrideTheRunningStack() throws Exception {
        environment.put("PAWL_API_URL", api.url("/behind/proxy/").toString());
        assertThat(build()).isEqualTo(1);
        assertThat(err.toString()).contains("set PAWL_API_KEY too");

        environment.put("PAWL_API_KEY", "own-key\r\n");
        answer(QUEUED, "", READY);
        assertThat(build("--project", "other")).isZero();

        RecordedRequest request = api.takeRequest();
        assertThat(request.getTarget()).isEqualTo("/behind/proxy/v1/projects/other/builds");
        assertThat(request.getHeaders().get("Authorization")).isEqualTo("Bearer own-key");
    }

    @Test
    void mistakesAreNamedAndSendNothing() throws IOException {
        assertThat(build("--project", "../other")).isEqualTo(2);
        Files.delete(shop.resolve("index.html"));
        assertThat(build()).isEqualTo(1);
        Files.delete(home.resolve("dev.json"));
        assertThat(build()).isEqualTo(1);
        Files.delete(shop);
        assertThat(build()).isEqualTo(2);

        assertThat(err.toString())
                .containsSubsequence("A project's name is", "has no files", "Start bin/dev", "is not a folder");
        assertThat(api.getRequestCount()).isZero();
    }

    private void answer(String... bodies) {
        for (String body : bodies) {
            api.enqueue(new MockResponse.Builder().body(body).build());
        }
    }

    private int build(String... options) {
        String[] arguments = new String[options.length + 2];
        arguments[0] = "build";
        arguments[1] = shop.toString();
        System.arraycopy(options, 0, arguments, 2, options.length);
        return Pawl.commandLine(environment)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .setColorScheme(Help.defaultColorScheme(Ansi.OFF))
                .execute(arguments);
    }
}
