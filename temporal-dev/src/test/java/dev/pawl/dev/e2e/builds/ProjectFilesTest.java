package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.files;
import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.dev.e2e.App.steps;
import static dev.pawl.dev.e2e.Sources.server;
import static dev.pawl.dev.e2e.Sources.with;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.assertSandboxHolds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class ProjectFilesTest {
    private final Stack stack = Stack.shared();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"scripts": {"start": "node ser        | INVALID_PACKAGE_JSON
            {"scripts": {"test": "vitest"}}        | NO_START_COMMAND
            """)
    void aManifestThatCannotRunFailsBeforeASandboxIsMade(String manifest, String code) {
        try (App app = stack.newApp("manifest")) {
            JsonNode build = app.build(Map.of("package.json", manifest));

            assertError(build, "failed", code);
            assertThat(build.at("/error/file").asString()).isEqualTo("package.json");
            assertThat(steps(build)).isEmpty();
            assertThat(stack.activities(build.path("workflowId").asString())).isEmpty();
        }
    }

    @Test
    void aManifestWithAByteOrderMarkAndCrlfWorksAndTakesAPackage() {
        try (App app = stack.newApp("windows")) {
            assertReady(app.build(with(
                    nodeApp("café"),
                    "package.json",
                    "\uFEFF{\r\n  \"scripts\": {\r\n    \"start\": \"node server.js\"\r\n  }\r\n}\r\n")));
            assertThat(app.visit("/").text()).isEqualTo("<h1>café</h1>");

            assertReady(app.change(Map.of(
                    "addPackages",
                    List.of("ms@2"),
                    "files",
                    files(Map.of(
                            "server.js", server("html(require('ms')(60000));").get("server.js"))))));

            assertThat(app.visit("/").text()).isEqualTo("1m");
        }
    }

    @Test
    void oddNamesAndBinaryFilesArriveAndLeaveUnchanged() {
        List<String> paths = List.of(
                "app/(shop)/[...slug]/page.tsx",
                "routes/$id.$(id).tsx",
                "routes/+page.svelte",
                "my notes/crème brûlée 🍮.txt",
                "cre\u0300me.txt",
                "-rf",
                "it's \"*\" 100%20.txt",
                "long/" + "é".repeat(120));
        byte[] bytes = new byte[70_000];
        new Random(1).nextBytes(bytes);
        try (App app = stack.newApp("names")) {
            assertReady(app.build(Map.of("index.html", "<h1>Names</h1>")));

            assertReady(app.change(Map.of(
                    "files",
                    paths.stream().map(path -> Sources.binary(path, bytes)).toList())));
            assertThat(app.get("/files").path("files").findValuesAsString("path"))
                    .containsAll(paths);
            assertSandboxHolds(app, "head");
            assertThat(app.visit("/my notes/crème brûlée 🍮.txt").body()).isEqualTo(bytes);

            assertReady(app.change(Map.of("delete", paths)));
            assertSandboxHolds(app, "1");

            for (String outside : List.of("../.pawl/env", "/etc/passwd", "src/../../x")) {
                Reply refusal = app.call("POST", "/builds", Map.of("files", files(Map.of(outside, ""))));
                assertThat(refusal.status()).isEqualTo(400);
                assertThat(refusal.text()).contains("INVALID_PATH");
            }
            assertThat(app.project().path("headVersion").asInt()).isEqualTo(3);
        }
    }

    @Test
    void aVersionsFilesReplaceWhatTheAppLeftInTheirWay() {
        try (App app = stack.newApp("litter")) {
            assertReady(app.build(Map.of("index.html", "<h1>Litter</h1>")));
            app.inSandbox(
                    "mkdir -p cache/deep /tmp/elsewhere; touch cache/deep/entry data /tmp/other; ln -s /tmp/other link; ln -s /tmp/elsewhere linked");

            assertReady(app.build(
                    Map.of("cache", "a file", "data/rows.json", "[]", "link", "a file", "linked/file", "a file")));

            assertSandboxHolds(app, "head");
        }
    }

    @Test
    void aHundredEditsFromFiveClientsLoseNone() throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(5);
        try (App app = stack.newApp("crowd")) {
            assertReady(app.build(nodeApp("crowd")));
            List<Callable<Integer>> edits = IntStream.range(0, 100)
                    .<Callable<Integer>>mapToObj(i -> () -> app.submit(
                            Map.of("files", files(Map.of("notes/" + i, "note " + i, "page.html", "edit " + i)))))
                    .toList();

            List<Integer> versions = new ArrayList<>();
            for (Future<Integer> version : clients.invokeAll(edits)) {
                versions.add(version.get());
            }

            assertThat(versions).doesNotHaveDuplicates().allMatch(version -> version >= 2 && version <= 101);
            assertReady(app.verdict(101));
            assertThat(app.get("/builds?limit=1000").path("builds"))
                    .hasSize(101)
                    .allMatch(build -> build.path("status").asString().matches("ready|superseded"));
            assertThat(app.get("/files?glob=notes/*").path("files")).hasSize(100);
            assertSandboxHolds(app, "head");
            assertThat(app.visit("/").text()).isEqualTo("edit " + versions.indexOf(101));
        } finally {
            clients.shutdownNow();
        }
    }
}
