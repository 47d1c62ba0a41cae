package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.warnings;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Tab;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.Request;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Real servers, in projects with made-up secrets. */
class PrivateFilesTest {
    private static final String SECRET = "made-up-secret";

    private static final Map<String, String> SHOP = Map.ofEntries(
            entry("web/vite.config.js", """
                    const api = 'http://localhost:3001';
                    export default { server: { proxy: { '/api': api, '/uploads': api, '/menu/db.json': api } } };
                    """),
            entry("web/package.json", "{\"name\": \"web\", \"type\": \"module\"}"),
            entry("web/index.html", "<h1>Loading</h1><script type=module src=/src/main.js></script>"),
            entry("web/src/main.js", """
                    import dish from './data.json';
                    import { drink } from 'bar';
                    import '../shared/prices.mjs';
                    const texts = ['/hours.sqlite', '/uploads/note.txt', '/menu/db.json'].map(async (url) => (await fetch(url)).text());
                    document.body.textContent = [dish.name, drink, ...(await Promise.all(texts))].join(' ');
                    """),
            entry("web/src/data.json", "{\"name\": \"soup\"}"),
            entry("web/shared/prices.mjs", "export default 1;"),
            entry("web/sign.mjs", "export default '" + SECRET + "';"),
            entry("web/public/hours.sqlite", "noon"),
            entry("web/.env", "KEY=" + SECRET),
            entry("web/.npmrc", "; " + SECRET),
            entry("web/db.json", "[\"" + SECRET + "\"]"),
            entry(
                    "bar/package.json",
                    "{\"name\": \"bar\", \"version\": \"1.0.0\", \"type\": \"module\", \"main\": \"index.js\"}"),
            entry("bar/index.js", "export { default as drink } from './db.json';"),
            entry("bar/db.json", "\"tea\""),
            entry("server.cjs", """
                    const express = require('express'), fs = require('fs'), secret = process.env.TOKEN;
                    import('./web/sign.mjs'), import('./web/shared/prices.mjs');
                    fs.mkdirSync('web/uploads', { recursive: true });
                    fs.writeFileSync('web/uploads/note.txt', 'thanks');
                    fs.writeFileSync('web/app.sqlite', secret);
                    fs.writeFileSync('web/orders.json', JSON.stringify([secret]));
                    fs.writeFileSync('web/ledger', secret + ' import {{');
                    fs.writeFileSync(process.env.PAWL_DATA_DIR + '/rows.json', JSON.stringify([secret]));
                    express()
                      .use('/uploads', express.static('web/uploads'))
                      .get('/menu/db.json', (request, response) => response.json(3))
                      .listen(3001);
                    """));

    /** Vite 6.0.11 gives each of these away. */
    private static final List<String> LEAKS = List.of("""
            /sign.mjs /sign /sign.mjs?raw
            /.npmrc /app.sqlite /db.json /db /orders.json /orders.json?import /.env?raw?? /.env?import&raw??
            /.t=1767225600000&env?raw?? /@fs/proc/self/environ?import&raw?? /@fs/home/user/data/rows.json?import&raw??
            /home/user/data/rows.json?import&raw?? /@fs/home/user/.pawl/env?raw?? /any?/../../../data/rows.json?import&raw??
            """.strip().split("\\s"));

    /** Opens a second socket as the page did, and gives all that it hears after it has asked for secrets in two ways. */
    private static final String OVER_THE_SOCKET = """
            fetch('/@vite/client').then((reply) => reply.text()).then((client) => {
              const token = /wsToken = "(.*)"/.exec(client)[1];
              const socket = new WebSocket(`ws://${location.host}/?token=${token}`, 'vite-hmr');
              const data = { name: 'fetchModule', id: 'send:1', data: ['/@fs/home/user/project/web/.env?raw'] };
              window.heard = '';
              socket.onmessage = (message) => (heard += message.data);
              socket.onopen = async () => {
                socket.send(JSON.stringify({ type: 'custom', event: 'vite:invoke', data }));
                await fetch('/ledger');
                window.asked = true;
              };
            })""";

    @ParameterizedTest
    @ValueSource(strings = {"6.0.11", "8.4.6"})
    @Tag("full")
    void viteServesTheAppAndNoneOfItsSecrets(String version) throws IOException {
        try (App app = Stack.shared().newApp("private")) {
            app.call("PATCH", "", Map.of("env", Map.of("TOKEN", SECRET)));
            String manifest = """
                    {"workspaces": ["web", "bar"], "scripts": {"dev": "node server.cjs & vite web"},
                     "dependencies": {"vite": "%s", "express": "5.3.0"}}""".formatted(version);
            assertThat(warnings(assertReady(app.build(Sources.with(SHOP, "package.json", manifest)))))
                    .isEmpty();

            for (String url : LEAKS) {
                if (version.equals("6.0.11")) {
                    assertThat(app.inSandbox("curl -s 'http://localhost:5173" + url + "' | tr -d '\\0'")
                                    .stdout())
                            .as("%s with no front", url)
                            .contains(SECRET);
                }
                Reply reply = app.visit(url);
                assertThat(reply.status()).as(url).isEqualTo(403);
                assertThat(reply.text()).doesNotContain(SECRET);
            }
            try (Tab tab = Tab.open(app)) {
                tab.awaitText("soup tea noon thanks 3");
                tab.evaluate(OVER_THE_SOCKET);
                tab.awaitValue("String(window.asked)", "true");
                // The socket keeps its order, so any answer would have come before this reload.
                tab.evaluate("addEventListener('pagehide', () => sessionStorage.heard = heard)");
                assertReady(app.build(Map.of("web/src/data.json", "{\"name\": \"stew\"}")));
                tab.awaitText("stew tea");
                assertThat(tab.evaluate("sessionStorage.heard"))
                        .contains("connected")
                        .doesNotContain(SECRET, "vite:invoke", "ledger");
            }
        }
    }

    @Test
    @Tag("full")
    void aServerThatHandsOutItsOwnFolderKeepsItsCodeAndRecords() {
        Map<String, String> files = Map.of(
                "package.json",
                "{\"dependencies\": {\"express\": \"5.3.0\"}}",
                "index.html",
                "<h1>Shop</h1><script src=rules.js></script><script>fetch('scores.json')</script>",
                "rules.js",
                "globalThis.most = 3;",
                "keys.js",
                "exports.jwt = '" + SECRET + "';",
                "server.js",
                """
                const express = require('express'), fs = require('fs'), { jwt } = require('./keys');
                require('./rules');
                for (const name of ['users', 'scores', 'report']) fs.writeFileSync(name + '.json', JSON.stringify([jwt]));
                express()
                  .get('/report.json', (request, response) => response.sendFile(__dirname + '/report.json'))
                  .use(express.static(__dirname))
                  .listen(process.env.PORT);
                """);
        try (App app = Stack.shared().newApp("own-folder")) {
            assertThat(warnings(assertReady(app.build(files)))).isEmpty();

            assertThat(Stream.of("/server.js", "/keys.js", "/users.json", "/rules.js", "/scores.json", "/report.json")
                            .map(url -> app.visit(url).status()))
                    .containsExactly(403, 403, 403, 200, 200, 200);
        }
    }

    @Test
    @Tag("full")
    void aServiceThatRunsViteKeepsItsSecrets() throws IOException {
        Map<String, String> files = Map.of(
                "package.json",
                "{\"dependencies\": {\"vite\": \"6.0.11\"}}",
                "index.html",
                "<h1>Stories</h1>",
                ".npmrc",
                "; " + SECRET,
                "web/.env",
                "KEY=" + SECRET);
        Map<String, ?> service = Map.of(
                "name", "stories", "sandbox", "preview", "port", 6060, "command", "node_modules/.bin/vite --port 6060");
        try (App app = Stack.shared().newApp("vite-service")) {
            app.call("PATCH", "", Map.of("services", List.of(service)));
            assertReady(app.build(files));
            String url = app.project().at("/settings/services/0/url").asString();

            for (String path : List.of("/.npmrc", "/web/.env?raw??", "/@fs/proc/self/environ?import&raw??")) {
                assertThat(Reply.to(new Request.Builder().url(url + path)).status())
                        .as(path)
                        .isEqualTo(403);
            }
            try (Tab tab = Tab.open(url)) {
                tab.awaitText("Stories");
                tab.evaluate(OVER_THE_SOCKET);
                tab.awaitValue("String(window.asked)", "true");
                tab.evaluate("addEventListener('pagehide', () => sessionStorage.heard = heard)");
                assertReady(app.build(Map.of("index.html", "<h1>Tales</h1>")));
                tab.awaitText("Tales");
                assertThat(tab.evaluate("sessionStorage.heard"))
                        .contains("connected")
                        .doesNotContain(SECRET, "vite:invoke");
            }
        }
    }

    @Test
    void aStaticSiteServesWhatItFetchesAndWhatIsWellKnown() {
        try (App app = Stack.shared().newApp("static")) {
            assertReady(app.build(Map.of(
                    "index.html",
                    "<h1>Shop</h1><script>fetch('db.json').then((reply) => reply.json())</script>",
                    "db.json",
                    "[]",
                    "data/menu.json",
                    "[1]",
                    "old/app.sqlite",
                    SECRET,
                    "key.pem",
                    SECRET,
                    ".env",
                    SECRET,
                    ".well-known/security.txt",
                    "Contact: /help",
                    ".well-known/.hidden/note.txt",
                    SECRET)));

            assertThat(Stream.of("/db.json", "/data/menu.json", "/.well-known/security.txt")
                            .map(url -> app.visit(url).text()))
                    .containsExactly("[]", "[1]", "Contact: /help");
            assertThat(Stream.of(
                                    "/old/app.sqlite",
                                    "/key.pem",
                                    "/.env",
                                    "/.well-known/.hidden/note.txt",
                                    "/.well-known/%2Ehidden/note.txt")
                            .map(url -> app.visit(url).status()))
                    .containsExactly(403, 403, 404, 404, 404);
        }
    }
}
