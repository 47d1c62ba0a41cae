package dev.pawl.dev.e2e.workspace;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.dev.e2e.Shell.shortly;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ServicesTest {
    /** Tells what it was handed and by whom it is asked, saves a file, dies on request, and greets a WebSocket. */
    private static final String TOOL = """
            let credential = 'none';
            require('http').createServer(async (request, response) => {
              const body = await require('stream/consumers').text(request);
              if (request.url === '/init') credential = JSON.parse(body).token;
              if (request.url === '/save') require('fs').writeFileSync('notes.txt', body);
              if (request.url === '/die') process.exit(1);
              const { host, 'e2b-traffic-access-token': token } = request.headers;
              response.end(request.url === '/pid' ? String(process.pid) : [credential, host, token].join('|'));
            }).on('upgrade', (request, socket) => {
              const accept = require('crypto').createHash('sha1')
                .update(request.headers['sec-websocket-key'] + '258EAFA5-E914-47DA-95CA-C5AB0DC85B11').digest('base64');
              socket.on('error', () => {}).write('HTTP/1.1 101 OK\\r\\nConnection: Upgrade\\r\\nUpgrade: websocket\\r\\n'
                + `Sec-WebSocket-Accept: ${accept}\\r\\n\\r\\n\\x81\\x02hi`, 'latin1');
            }).listen(process.env.PORT, '127.0.0.1');
            """;

    private static final String CREDENTIAL = "tool-credential";
    private static final String GREETED = CREDENTIAL + "|localhost:6060|";

    private final Stack stack = Stack.shared();
    private final App app = stack.newApp("services");
    private final Shell shell = new Shell(app);

    @AfterEach
    void deleteTheProject() {
        stack.e2b().script().clearFaults();
        app.close();
    }

    @Test
    void aWorkspaceServiceAnswersAfterItsSandboxIsReplacedAndItsEditsAreKept() throws Exception {
        configure(tool("workspace"));
        String url = url();
        assertThat(get(url).text()).isEqualTo(GREETED);
        assertThat(firstMessage(url)).isEqualTo("hi");
        assertThat(app.project().toString() + stack.e2b().script().requests(Operation.START))
                .doesNotContain(CREDENTIAL);
        assertThat(shell.stdout("grep -rls " + CREDENTIAL + " ~/.pawl --exclude-dir=commands || true"))
                .isEmpty();

        get(url + "/die");
        shortly().until(() -> get(url).text().equals(GREETED));

        app.store(Map.of("package.json", "{\"scripts\": {\"postinstall\": \"touch made\"}}"));
        assertThat(shell.stdout("ls")).contains("made");
        assertThat(app.notices()).as("the service might have written it").contains("WORKSPACE_WARNING");
        assertThat(get(url).text())
                .as("visitors are let in again after an install")
                .isEqualTo(GREETED);

        Reply.to(new Request.Builder().url(url + "/save").post(RequestBody.create("edited".getBytes(UTF_8))));
        String process = get(url + "/pid").text();
        shell.call("POST", "/pause", null);
        assertThat(app.project().at("/workspace/state").asString()).isEqualTo("paused");
        assertThat(shell.file("notes.txt")).isEqualTo("edited");
        assertThat(get(url + "/pid").text()).isEqualTo(process);

        String before = shell.sandbox(stack).key();
        shell.killSandbox(stack);
        assertThat(get(url).text()).isEqualTo(GREETED);
        assertThat(shell.sandbox(stack).key()).isNotEqualTo(before);
        assertThat(shell.stdout("cat notes.txt")).isEqualTo("edited");

        app.call("POST", "/preview-url", null);
        assertThat(get(url).status()).isEqualTo(404);
        assertThat(get(url()).text()).isEqualTo(GREETED);
    }

    @Test
    @Tag("full")
    void aStopDropsVisitorsWaitsForASaveThatWorksAndStartsNoBuild() throws Exception {
        configure(tool("workspace"));
        assertStatus(app.build(nodeApp("one")), "ready");
        Reply.to(new Request.Builder().url(url() + "/save").post(RequestBody.create("edited".getBytes(UTF_8))));
        Listener listener = new Listener();
        Stack.HTTP.newWebSocket(new Request.Builder().url(url()).build(), listener);
        listener.message.get(10, TimeUnit.SECONDS);

        stack.e2b()
                .script()
                .always(Operation.DOWNLOAD, shell.sandbox(stack).access().sandboxId(), Fault.status(401));
        Reply.to(app.request("POST", "/stop", null));
        shortly().until(() -> app.notices().contains("WORKSPACE_FAILED") && listener.dropped.isDone());
        assertThat(app.sandboxes()).contains(shell.sandbox(stack).access().sandboxId());

        stack.e2b().script().clearFaults();
        app.call("POST", "/stop", null);
        assertThat(shell.file("notes.txt")).isEqualTo("edited");
        assertStatus(app.verdict(2), "stored");
        assertThat(app.sandboxes()).isEmpty();
    }

    @Test
    @Tag("full")
    void aServiceThatKeepsWritingMakesFewVersionsAndLetsTheWorkspaceSleep() {
        Map<String, Object> busy = new HashMap<>(tool("workspace"));
        busy.put("command", "while date +%N >beat; do sleep 0.05; done & node -e \"$SOURCE\"");
        app.call("PATCH", "", Map.of("services", List.of(busy), "pauseAfterSeconds", 3));
        shell.run("true");
        app.store(Map.of("notes.txt", "news"));

        shortly().until(() -> app.project().at("/workspace/state").asString().equals("paused"));
        assertThat(app.project().path("headVersion").asInt())
                .as("the command, the API, the write of that, and the pause")
                .isLessThanOrEqualTo(4);
    }

    @Test
    @Tag("full")
    void aPreviewServiceIsCheckedWithItsVersionAndComesBackWithIt() {
        configure(tool("preview"));
        assertStatus(app.build(nodeApp("one")), "ready");
        String url = url();
        assertThat(get(url).text()).isEqualTo(GREETED);

        JsonNode broken = configure(broken("preview")).path("build");
        assertError(broken, "rolled_back", "SERVICE_FAILED");
        assertThat(broken.at("/error/logTail").asString()).isEqualTo("no such key ***");
        assertThat(get(url).text()).isEqualTo(GREETED);

        stack.bean(E2bClient.class).kill(app.stored().sandboxId());
        assertThat(get(url).text()).isEqualTo(GREETED);

        assertStatus(configure().path("build"), "ready");
        assertThat(get(url).status()).isEqualTo(404);
        assertThat(app.inSandbox("grep -lz ^PAWL_SERVICE= /proc/[0-9]*/environ").stdout())
                .isEmpty();
    }

    @Test
    void aWorkspaceServiceThatFailsIsReportedAndStopsNoCommand() {
        configure(broken("workspace"));
        shell.run("true");
        assertThat(get(url()).status()).isEqualTo(503);
        assertThat(app.project().at("/workspace/lastError/message").asString()).contains("tool exited with 3");

        configure(tool("workspace"));
        shortly()
                .until(() -> get(url()).text().equals(GREETED)
                        && app.project().at("/workspace/lastError").isNull());
    }

    @Test
    void badServicesAreRefused() {
        for (Map<String, ?> fault : List.of(
                Map.of("name", "A b"),
                Map.of("port", SandboxLayout.SERVICES_PORT),
                Map.of("sandbox", "both"),
                Map.of("command", ""),
                Map.of("healthPath", "health"),
                Map.of("onHealthy", Map.of("path", "/", "headers", Map.of("a", "b\r\nc: d"))))) {
            Map<String, Object> service = new HashMap<>(tool("workspace"));
            service.putAll(fault);
            assertThat(shell.call("PATCH", "", Map.of("services", List.of(service)))
                            .text())
                    .contains("INVALID_SETTINGS");
        }
        assertThat(shell.call("PATCH", "", Map.of("services", List.of(tool("workspace"), tool("preview"))))
                        .text())
                .contains("Two services");
    }

    private static Map<String, ?> tool(String sandbox) {
        return Map.of(
                "name",
                "tool",
                "sandbox",
                sandbox,
                "command",
                "node -e \"$SOURCE\"",
                "env",
                Map.of("SOURCE", TOOL),
                "port",
                6060,
                "healthPath",
                "/health",
                "onHealthy",
                Map.of("path", "/init", "body", "{\"token\": \"" + CREDENTIAL + "\"}"));
    }

    private static Map<String, ?> broken(String sandbox) {
        return Map.of(
                "name",
                "tool",
                "sandbox",
                sandbox,
                "command",
                "echo no such key $KEY; exit 3",
                "env",
                Map.of("KEY", CREDENTIAL),
                "port",
                6060);
    }

    private JsonNode configure(Map<?, ?>... services) {
        return shell.call("PATCH", "", Map.of("services", services)).json();
    }

    private String url() {
        return app.project().at("/settings/services/0/url").asString();
    }

    private static Reply get(String url) {
        return Reply.to(new Request.Builder().url(url));
    }

    private static String firstMessage(String url) throws Exception {
        Listener listener = new Listener();
        WebSocket socket =
                Stack.HTTP.newWebSocket(new Request.Builder().url(url).build(), listener);
        try {
            return listener.message.get(10, TimeUnit.SECONDS);
        } finally {
            socket.cancel();
        }
    }

    private static final class Listener extends WebSocketListener {
        final CompletableFuture<String> message = new CompletableFuture<>();
        final CompletableFuture<Boolean> dropped = new CompletableFuture<>();

        @Override
        public void onMessage(WebSocket from, String text) {
            message.complete(text);
        }

        @Override
        public void onClosing(WebSocket from, int code, String reason) {
            dropped.complete(true);
        }

        @Override
        public void onFailure(WebSocket from, Throwable failure, Response response) {
            dropped.complete(true);
        }
    }
}
