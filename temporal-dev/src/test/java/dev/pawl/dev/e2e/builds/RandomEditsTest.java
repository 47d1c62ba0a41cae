package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.Sources.server;
import static dev.pawl.dev.e2e.Sources.with;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.assertSandboxHolds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Whatever a change holds and however its build ends, the sandbox then holds the live version and runs it. */
class RandomEditsTest {
    private static final List<String> NAMES = List.of("a", "b c", "[é]");
    private static final Map<String, String> SHOP = server(
            "html(require('fs').readFileSync('page.html') + ' ' + (process.env.MODE ?? '') + ' ' + require('fs').existsSync('node_modules/own'));");

    private enum Ending {
        PASSES,
        THROWS,
        EXITS,
        IS_CANCELLED
    }

    private record File(String content, boolean executable) {}

    /** What a version should hold, kept apart from the store. */
    private record Model(Map<String, File> tree, String mode) {
        boolean hasDependency() {
            return tree.get("package.json").content().contains("own");
        }
    }

    @Test
    void theSandboxEqualsLiveAfterEachBuild() throws InterruptedException {
        play(1, 14);
    }

    @ParameterizedTest
    @Tag("full")
    @ValueSource(longs = {2, 3})
    void theSandboxEqualsLiveThroughALongSeries(long seed) throws InterruptedException {
        play(seed, 40);
    }

    private static void play(long seed, int builds) throws InterruptedException {
        Random random = new Random(seed);
        try (App app = Stack.shared().newApp("random")) {
            Map<String, File> first = new TreeMap<>();
            with(SHOP, "page.html", "first", "own/package.json", "{\"version\": \"1.0.0\"}")
                    .forEach((path, text) -> first.put(path, new File(text, false)));
            Model live = new Model(first, "");
            Model head = live;
            assertReady(app.change(difference(Map.of(), first, "head")));

            for (int i = 0; i < builds; i++) {
                Ending ending = Ending.values()[Math.max(0, random.nextInt(5) - 1)];
                boolean fromLive = random.nextInt(3) == 0;
                Model base = fromLive ? live : head;
                head = new Model(edit(base.tree(), ending, random), random.nextInt(4) == 0 ? "mode" + i : base.mode());
                int version = app.submit(difference(base.tree(), head.tree(), fromLive ? "live" : "head"));
                if (!head.mode().equals(base.mode())) {
                    // This queues behind the files' build, which may go live first.
                    if (app.verdict(version).path("status").asString().equals("ready")) {
                        live = new Model(head.tree(), base.mode());
                    }
                    version = Reply.to(app.request("PATCH", "", Map.of("env", Map.of("MODE", head.mode()))))
                            .json()
                            .at("/build/version")
                            .asInt();
                }
                if (passes(app, version, ending, random)) {
                    live = head;
                }
                assertServes(app, live);
            }
            assertThat(app.notices()).isEmpty();
        }
    }

    private static Map<String, File> edit(Map<String, File> before, Ending ending, Random random) {
        Map<String, File> tree = new TreeMap<>(before);
        for (int edits = 1 + random.nextInt(5); edits > 0; edits--) {
            String path = random.ints(1 + random.nextInt(3), 0, NAMES.size())
                    .mapToObj(NAMES::get)
                    .collect(Collectors.joining("/"));
            // A file takes the place of a folder, or a folder that of a file.
            tree.keySet().removeIf(other -> (other + "/").startsWith(path + "/") || path.startsWith(other + "/"));
            if (random.nextInt(4) > 0) {
                tree.put(path, new File("text " + random.nextInt(2), random.nextBoolean()));
            }
        }
        if (random.nextInt(4) == 0) {
            String dependencies =
                    new Model(tree, "").hasDependency() ? "{" : "{\"dependencies\": {\"own\": \"file:own\"}, ";
            tree.put(
                    "package.json",
                    new File(dependencies + SHOP.get("package.json").substring(1), false));
        }
        tree.put(
                "page.html",
                new File(
                        "page " + random.nextInt() + (ending == Ending.THROWS ? "<script>missing()</script>" : ""),
                        false));
        tree.put("server.js", new File(ending == Ending.EXITS ? "process.exit(1);" : SHOP.get("server.js"), false));
        return tree;
    }

    private static Map<String, ?> difference(Map<String, File> before, Map<String, File> after, String base) {
        return Map.of(
                "base", base,
                "delete",
                        before.keySet().stream()
                                .filter(path -> !after.containsKey(path))
                                .toList(),
                "files",
                        after.entrySet().stream()
                                .filter(file -> !file.getValue().equals(before.get(file.getKey())))
                                .map(file -> Map.of(
                                        "path",
                                        file.getKey(),
                                        "content",
                                        file.getValue().content(),
                                        "executable",
                                        file.getValue().executable()))
                                .toList());
    }

    private static boolean passes(App app, int version, Ending ending, Random random) throws InterruptedException {
        if (ending == Ending.IS_CANCELLED) {
            // The wait picks the step that the cancellation meets. It may also come too late.
            Thread.sleep(random.nextInt(700));
            app.call("POST", "/builds/" + version + "/cancel", null);
        }
        JsonNode build = app.verdict(version);
        String status = build.path("status").asString();
        assertThat(status)
                .as(build::toPrettyString)
                .matches(
                        switch (ending) {
                            case PASSES -> "ready";
                            case THROWS, EXITS -> "rolled_back";
                            case IS_CANCELLED -> "cancelled|ready";
                        });
        return status.equals("ready");
    }

    private static void assertServes(App app, Model live) {
        Map<String, File> stored = new TreeMap<>();
        for (JsonNode file : app.get("/files?version=live&content=true").path("files")) {
            stored.put(
                    file.path("path").asString(),
                    new File(
                            file.path("content").asString(),
                            file.path("executable").asBoolean()));
        }
        assertThat(stored).isEqualTo(live.tree());
        assertSandboxHolds(app, "live", live.hasDependency() ? new String[] {"package-lock.json"} : new String[0]);
        assertThat(app.visit("/").text())
                .isEqualTo(live.tree().get("page.html").content() + " " + live.mode() + " " + live.hasDependency());
    }
}
