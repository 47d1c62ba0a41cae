package dev.pawl.dev.e2e.interfaces;

import static dev.pawl.dev.e2e.App.assertStatus;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.e2b.client.E2bClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The tools for agents, on the real stack. */
class AgentTest {
    private static final String FORM = """
            <title>Orders</title>
            <form>
              <label>Name <input value="old"></label>
              <label>Size <select><option>Small<option value="l">Large</select></label>
            </form>
            <button>Remove</button><button onclick="fetch('/missing'); console.error('no row'); rows.pop()">Remove</button>
            <button disabled>Pay</button>
            <a href="/about.html">About us</a>
            <p id="note"></p>
            <script>
              const note = document.getElementById("note");
              note.textContent = "Visit " + (localStorage.visits = Number(localStorage.visits ?? 0) + 1);
              document.forms[0].onsubmit = (event) => {
                event.preventDefault();
                const [name, size] = event.target.elements;
                setTimeout(() => (note.textContent = `Ordered ${size.value} for ${name.value}`), 200);
              };
            </script>""";

    private final Stack stack = Stack.shared();

    @Test
    void theOfficialMcpClientImportsBreaksFixesAndClicks(@TempDir Path folder) throws Exception {
        Path zip = folder.resolve("app.zip");
        try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
            out.putNextEntry(new ZipEntry("counter-main/index.html"));
            out.write("<h1>Counter</h1><button>Add one</button><p></p><script type=module src=main.js></script>"
                    .getBytes(UTF_8));
            out.putNextEntry(new ZipEntry("counter-main/main.js"));
            out.write("""
                    const label = document.querySelector("p");
                    let count = 0;
                    document.querySelector("button").onclick = () => (label.textContent = `Count: ${++count}`);
                    """.getBytes(UTF_8));
        }
        try (App app = stack.newApp("mcp")) {
            Path transcript = folder.resolve("transcript");
            ProcessBuilder builder = new ProcessBuilder(
                            "node",
                            System.getProperty("pawl.root") + "/temporal-dev/src/test/ts/mcp-agent.mjs",
                            stack.dev().info().apiUrl() + "/v1/projects/" + app.name() + "/mcp",
                            zip.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(transcript.toFile());
            builder.environment().put("PAWL_API_KEY", stack.dev().info().apiKey());
            Process agent = builder.start();
            try {
                boolean ended = agent.waitFor(App.PATIENCE.toSeconds(), TimeUnit.SECONDS);
                assertThat(ended && agent.exitValue() == 0)
                        .as(Files.readString(transcript))
                        .isTrue();
            } finally {
                agent.destroyForcibly();
            }
            assertThat(app.visit("/main.js").text()).contains("let count = 41;");
        }
    }

    @Test
    void browseWakesOrRebuildsAProjectAndActsAsANewVisitor() {
        try (App app = stack.newApp("browse")) {
            assertStatus(app.build(Map.of("index.html", FORM, "about.html", "<h1>Since 1999</h1>")), "ready");
            app.call("POST", "/pause", null);

            JsonNode ordered = browse(
                    app,
                    "/",
                    Map.of("action", "type", "target", "Name", "text", "Zoë"),
                    Map.of("action", "select", "target", "Size", "text", "Large"),
                    Map.of("action", "press", "target", "input", "text", "Enter"),
                    Map.of("action", "click", "target", "Remove", "nth", 2),
                    Map.of("action", "click", "target", "Remove"));
            assertThat(ordered.path("code").asString("")).as(text(ordered)).isEqualTo("BROWSE_FAILED");
            assertThat(text(ordered))
                    .contains(
                            "Action 5 (click \"Remove\"): 2 elements match",
                            "Ordered l for Zoë",
                            "rows is not defined",
                            "console.error: no row",
                            "Request for /missing",
                            "input(text) \"Name\" value=\"Zoë\"",
                            "button \"Pay\" disabled");
            assertThat(app.stored().visited()).isTrue();
            assertThat(text(browse(app, "/"))).contains("Visit 1", "Errors: none");

            stack.bean(E2bClient.class).kill(app.stored().sandboxId());
            assertThat(text(browse(app, "/", Map.of("action", "click", "target", "about"))))
                    .contains("Page: /about.html", "Since 1999");
        }
    }

    @Test
    void aBrowseGivesWayToACheckAndStartsAgainOnlyIfItHasNotActed() {
        try (App app = stack.newApp("overlap")) {
            Map<String, String> files = new HashMap<>(App.nodeApp(""));
            files.put(
                    "server.js",
                    files.get("server.js").replace("response.end", "console.log(request.url); response.end"));
            files.put("page.html", "<button onclick=\"fetch('/clicked')\">Go</button>");
            assertStatus(app.build(files), "ready");

            Map<String, String> click = Map.of("action", "click", "target", "Go");
            assertThat(browseDuringAnEdit(app, "/", "/clicked", "Second", click))
                    .contains("BROWSE_FAILED", "A build's check began");
            assertThat(browseDuringAnEdit(app, "/again", "/again", "Third"))
                    .contains("Third")
                    .doesNotContain("BROWSE_FAILED");
        }
    }

    /** The edit comes once the server has logged a URL, while the visit waits for the edit's text. */
    private static String browseDuringAnEdit(App app, String path, String logged, String text, Map<?, ?>... first) {
        Map<?, ?>[] actions = Arrays.copyOf(first, first.length + 1);
        actions[first.length] = Map.of("action", "wait", "target", text);
        CompletableFuture<JsonNode> visit = CompletableFuture.supplyAsync(() -> browse(app, path, actions));
        await().atMost(App.PATIENCE)
                .until(() -> app.inSandbox("cat ~/.pawl/server.log").stdout().contains(logged));
        assertStatus(app.build(Map.of("page.html", "<p>" + text + "</p>")), "ready");
        return text(visit.join());
    }

    @Test
    @Tag("full")
    void aVisitThatIsCutOffIsNotRepeatedAndTheNextOneFindsTheSidecarMended() {
        try (App app = stack.newApp("cut-off")) {
            assertStatus(app.build(Sources.server("""
                    if (request.method !== 'POST') return html('<form method="post"><button>Order</button></form>');
                    require('child_process').execSync('echo order >>/tmp/orders; kill -9 -$(cat ~/.pawl/sidecar.pid)');
                    html('Thanks');""")), "ready");

            JsonNode cutOff = browse(app, "/", Map.of("action", "click", "target", "Order"));

            assertThat(app.inSandbox("cat /tmp/orders").stdout()).isEqualTo("order\n");
            assertThat(cutOff.toString()).contains("PREVIEW_UNAVAILABLE", "may have been done");
            assertThat(text(browse(app, "/"))).contains("Order");
        }
    }

    private static JsonNode browse(App app, String path, Map<?, ?>... actions) {
        return app.call("POST", "/tools/browse", Map.of("path", path, "actions", actions))
                .json();
    }

    private static String text(JsonNode result) {
        return result.path("text").asString();
    }
}
