package dev.pawl.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Build;
import dev.pawl.cli.api.Json;
import dev.pawl.cli.display.BuildWatcher;
import dev.pawl.cli.display.StepDisplay;
import dev.pawl.cli.folder.FileFingerprint;
import dev.pawl.cli.folder.FolderSync;
import dev.pawl.cli.folder.LastSent;
import dev.pawl.cli.folder.SourceFolder;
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
    private static final String PROJECT = """
            {"id": "shop", "headVersion": 3, "createdAt": "2026-01-01T00:00:00Z"}""";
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
    void sendsExactlyWhatDiffersFromHead() throws Exception {
        Files.write(shop.resolve("run"), new byte[] {0, -1, -2});
        assertThat(shop.resolve("run").toFile().setExecutable(true)).isTrue();
        String head = """
                {"files": [{"path": "index.html", "sha256": "%s", "executable": false},
                           {"path": "old.js", "sha256": "00", "executable": false}]}""";
        answer(PROJECT, head.formatted(FileFingerprint.sha256(new byte[] {'h', 'i'})), QUEUED, EVENTS, READY);

        assertThat(build()).isZero();

        RecordedRequest request = request(3);
        assertThat(request.getTarget()).isEqualTo("/v1/projects/shop/builds");
        assertThat(request.getHeaders().get("Authorization")).isEqualTo("Bearer dev-key");
        assertThat(Json.MAPPER.readTree(request.getBody().utf8())).isEqualTo(Json.MAPPER.readTree("""
                {"baseVersion": 3, "build": true, "message": "From a folder: run, old.js deleted", "delete": ["old.js"],
                 "files": [{"path": "run", "content": "AP/+", "encoding": "base64", "executable": true}]}"""));
        assertThat(out.toString()).contains("replaced what was changed elsewhere in old.js. Version 3 still has it");
    }

    @Test
    void aLargeChangeGoesInPartsAndOnlyTheLastIsBuilt() throws Exception {
        Files.write(shop.resolve("film.mp4"), new byte[17 << 20]);
        answer(PROJECT, "{}", QUEUED, QUEUED, "", READY);

        assertThat(build()).isZero();

        assertThat(request(3).getBody().utf8().contains("\"build\":false")).isTrue();
        assertThat(request(1).getBody().utf8())
                .contains("\"build\":true", "index.html")
                .doesNotContain("film.mp4");
    }

    @Test
    void anEditThatSlipsInIsSeenBeforeItIsReplaced() {
        answer(PROJECT, "{}");
        api.enqueue(new MockResponse.Builder()
                .code(409)
                .body("{\"code\": \"VERSION_CONFLICT\"}")
                .build());
        answer(PROJECT.replace("3", "4"), """
                {"files": [{"path": "index.html", "sha256": "00", "executable": false}]}""", QUEUED, "", READY);

        assertThat(build()).isZero();
        assertThat(out.toString()).contains("changed elsewhere in index.html. Version 4 still has it");
    }

    @Test
    void waitsWhenAskedToAndRepeatsTheSameRequest() throws Exception {
        answer(PROJECT, "{}");
        api.enqueue(
                new MockResponse.Builder().code(429).addHeader("Retry-After", 1).build());
        answer(QUEUED, "", READY);
        long start = System.nanoTime();

        assertThat(build()).isZero();

        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
        assertThat(request(3).getHeaders().get("Idempotency-Key"))
                .isNotNull()
                .isEqualTo(request(1).getHeaders().get("Idempotency-Key"));
        assertThat(err.toString()).contains("asks to wait 1 s");
    }

    @Test
    void aFileThatChangedAfterTheScanCountsAsItWasSent() throws IOException {
        var source = new SourceFolder(shop, home.resolve("state"), note -> {});
        var scanned = source.scan();
        Files.writeString(shop.resolve("index.html"), "later");
        answer(PROJECT, "{}", QUEUED);

        try (var client = new ApiClient(environment, note -> {})) {
            var sync = new FolderSync(client, "shop", source, new LastSent(home, shop, "shop", note -> {}), note -> {});

            assertThat(sync.resume(scanned).folder()).isEqualTo(source.scan()).isNotEqualTo(scanned);
        }
    }

    @Test
    void aLongWaitIsARefusal() {
        api.enqueue(new MockResponse.Builder()
                .code(429)
                .addHeader("Retry-After", 3600)
                .body("""
                {"code": "QUOTA", "detail": "No more builds today."}""")
                .build());

        assertThat(build()).isEqualTo(4);
        assertThat(err.toString()).contains("No more builds today.");
    }

    @Test
    void showsEachStepOnceAndThenTheLinks() {
        answer(PROJECT, "{}", QUEUED, EVENTS, READY);

        assertThat(build()).isZero();
        assertThat(out).hasToString("""
                Building version 4 of shop (index.html)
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
        answer(PROJECT, "{}", QUEUED, EVENTS, READY);

        assertThat(build("--json")).isZero();
        assertThat(Json.MAPPER.readTree(out.toString())).isEqualTo(Json.MAPPER.readTree(READY));
        assertThat(err.toString()).contains("✓ Install");
    }

    @Test
    void aBrokenBuildIsExplainedAndFails() {
        answer(PROJECT, "{}", QUEUED, "", """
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
        answer(PROJECT, "{}", QUEUED, EVENTS + "id: 9\nevent: step\ndata: {\"na");
        api.enqueue(new MockResponse.Builder().code(502).build());
        answer("", READY);

        assertThat(build()).isZero();

        assertThat(request(4).getTarget()).isEqualTo("/v1/projects/shop/events?version=4");
        assertThat(request(2).getHeaders().get("Last-Event-ID")).isEqualTo("8");
    }

    @Test
    void givesUpOnAnApiThatStaysAway() {
        api.close();
        try (var client = new ApiClient(environment, note -> {});
                var progress = new StepDisplay(new PrintWriter(out), Ansi.OFF)) {
            var watcher = new BuildWatcher(client, progress, Duration.ZERO);

            assertThatThrownBy(() -> watcher.awaitVerdict(Build.of(Json.MAPPER.readTree(QUEUED)), ""))
                    .hasMessageStartingWith("No answer from Pawl at http://");
        }
    }

    @Test
    void aRefusalIsShownInTheApisWords() {
        api.enqueue(new MockResponse.Builder().code(413).body("""
                {"code": "TOO_LARGE", "detail": "Too many files."}""").build());

        assertThat(build()).isEqualTo(4);
        assertThat(err).hasToString("pawl: Too many files. (TOO_LARGE)\n");
    }

    @Test
    void variablesOverrideTheRunningStack() throws Exception {
        environment.put("PAWL_API_URL", api.url("/behind/proxy/").toString());
        assertThat(build()).isEqualTo(1);
        assertThat(err.toString()).contains("set PAWL_API_KEY too");

        environment.put("PAWL_API_KEY", "own-key\r\n");
        answer(PROJECT, "{}", QUEUED, "", READY);
        assertThat(build("--project", "other")).isZero();

        RecordedRequest request = request(3);
        assertThat(request.getTarget()).isEqualTo("/behind/proxy/v1/projects/other/builds");
        assertThat(request.getHeaders().get("Authorization")).isEqualTo("Bearer own-key");
    }

    @Test
    void mistakesAreNamedAndSendNothing() throws IOException {
        assertThat(build("--project", "../other")).isEqualTo(2);
        Files.delete(shop.resolve("index.html"));
        assertThat(build()).isEqualTo(1);
        Files.delete(home.resolve("dev.json"));
        assertThat(build()).isEqualTo(3);
        Files.delete(shop);
        assertThat(build()).isEqualTo(2);

        assertThat(err.toString())
                .containsSubsequence("A project's name is", "has no files", "Start bin/dev", "is not a folder");
        assertThat(api.getRequestCount()).isZero();
    }

    /** The nth of the requests that have not been looked at. */
    private RecordedRequest request(int nth) throws InterruptedException {
        for (int skipped = 1; skipped < nth; skipped++) {
            api.takeRequest();
        }
        return api.takeRequest();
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
