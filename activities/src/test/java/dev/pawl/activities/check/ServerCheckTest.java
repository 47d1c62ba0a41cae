package dev.pawl.activities.check;

import static dev.pawl.activities.check.LocalSidecar.LIMIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.activities.diagnosis.ServerLog;
import dev.pawl.core.sandbox.ServerState;
import dev.pawl.core.sandbox.ServerState.Status;
import dev.pawl.core.sandbox.SidecarException;
import dev.pawl.domain.build.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding and checking Node servers that have no dependencies. */
class ServerCheckTest {
    private static LocalSidecar local;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        local = new LocalSidecar(home);
    }

    @AfterAll
    static void stop() {
        local.close();
    }

    @Test
    void findsASilentServersOwnPortAmongItsOthers() throws IOException {
        int port = LocalSidecar.freePort();
        ServerState state = local.startNode("""
                require('inspector').open(0);
                http = require('http');
                http.createServer((q, s) => s.writeHead(426).end()).listen(0, 'localhost');
                http.createServer((q, s) => s.writeHead(200, {'content-type': 'text/html'}).end('Shop')).listen(%d, 'localhost');
                """.formatted(port));

        assertThat(state.port()).isEqualTo(port);
        assertThat(local.awaitServer(local.appPort, false, LIMIT).port()).isEqualTo(port);
        assertThat(local.check(Map.of()).passed()).isTrue();
        assertThat(local.awaitServer(local.appPort, true, Duration.ofMillis(100))
                        .status())
                .isEqualTo(Status.TIMED_OUT);
    }

    @Test
    void theDevServersPortIsChosenThoughAnApiOpensThePortThatWasExpected() throws IOException {
        int port = LocalSidecar.freePort();
        String api =
                listening("process.env.PORT", "s.writeHead(200, {'content-type': 'text/html'}).end('<h1>API</h1>')");
        String site = "setTimeout(() => "
                + listening(port, "s.writeHead(200, {'content-type': 'text/html'}).end('<p>Shop')") + ", 2000)";
        local.frontEnd = "/bundler\\.cjs";
        try {
            assertThat(local.start("node " + local.script("api.cjs", api) + " & node "
                                    + local.script("bundler.cjs", site))
                            .port())
                    .isEqualTo(port);
        } finally {
            local.frontEnd = null;
        }
    }

    @Test
    void aPageReachesItsBackEndOnLocalhostAndNeverTheDebugger() throws IOException {
        int api = LocalSidecar.freePort();
        int debugger = LocalSidecar.freePort();
        local.startNode("require('inspector').open(" + debugger + ");" + listening(api, "q.pipe(s)") + ";"
                + listening("process.env.PORT", """
                s.writeHead(200, {'content-type': 'text/html', 'content-security-policy': "default-src 'none'; script-src 'nonce-a'; connect-src localhost:%d"});
                s.end(`<body><script nonce=a type=module>
                  const reply = await fetch(new Request('http://localhost:%1$d/echo', {method: 'POST', body: 'Shop'}));
                  document.body.append(await reply.text());
                </script>`)""".formatted(api)));
        CheckResult verdict = local.check(Map.of());
        assertThat(verdict.error()).isNull();
        assertThat(verdict.warnings()).isEmpty();
        local.release();
        try (var reply = LocalSidecar.HTTP
                .newCall(local.visit("/__pawl/port/" + debugger + "/json").build())
                .execute()) {
            assertThat(reply.code()).isEqualTo(502);
        }
    }

    @Test
    void aWebWorkerReachesTheBackEndOnLocalhost() throws IOException {
        int api = LocalSidecar.freePort();
        local.startNode(listening(api, "s.end('Shop')") + ";" + listening("process.env.PORT", """
                const call = `fetch('http://localhost:%d/').then((reply) => reply.text())`;
                const scripts = {
                  '/classic.js': `// A worker\\n'use strict'\\nif ((function () { return this })()) nope();` + call + '.then(postMessage, postMessage)',
                  '/module.js': `import text from './early.js'; postMessage(text)`,
                  '/early.js': `export default await ${call}.catch(String)`,
                };
                s.writeHead(200, {'content-type': scripts[q.url] ? 'text/javascript' : 'text/html'});
                s.end(scripts[q.url] ?? `<body><script type=module>
                  for (const type of ['classic', 'module']) {
                    const worker = new Worker(type + '.js', {type});
                    const {data} = await new Promise((resolve) => worker.onmessage = resolve);
                    if (data !== 'Shop') throw Error(type + ' ' + data);
                  }
                  document.body.append('Shop');
                </script>`)""".formatted(api)));

        CheckResult verdict = local.check(Map.of());

        assertThat(verdict.error()).isNull();
        assertThat(verdict.warnings()).isEmpty();
    }

    @Test
    void aBackEndThatDiesBesideThePageFailsWithItsPlace() throws IOException {
        String page = listening("process.env.PORT", "s.writeHead(200, {'content-type': 'text/html'}).end('<p>Shop')");
        local.start("node " + local.script("api.cjs", "\nnope()") + " & node " + local.script("site.cjs", page));
        assertThat(local.judged(local.epoch(), List.of(), List.of(), LIMIT)
                        .error()
                        .logTail())
                .contains("api.cjs:2", "nope is not defined");
    }

    private static String listening(Object port, String handler) {
        return "require('http').createServer((q, s) => {%s}).listen(%s, '127.0.0.1', () => console.log('On port ' + %2$s))"
                .formatted(handler, port);
    }

    @Test
    void anExitComesWithOnlyThisTrialsLog() throws IOException {
        local.start("echo earlier");

        assertThat(local.start("echo later; exit 3")).isEqualTo(new ServerState(Status.EXITED, null, 3, "later\n"));
        assertThatThrownBy(local.sidecar::confirmReachable)
                .isInstanceOfSatisfying(
                        SidecarException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.PREVIEW_UNREACHABLE));
    }

    @Test
    void aCrashUnderAFileWatcherIsAnExit() throws IOException {
        ServerState state = local.start("echo 'nope()' > crash.js; node --watch crash.js");

        assertThat(state.status()).isEqualTo(Status.SILENT);
        assertThat(ServerLog.death(state.log()).orElseThrow().logTail()).contains("nope is not defined");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "s.writeHead(200, {'content-type': 'application/json'}).end('{}')",
                "s.writeHead(404).end()",
                "s.writeHead(404, {'content-type': 'text/html'}).end('Cannot GET /')",
                "s.writeHead(204).end()",
                "s.writeHead(401, {'www-authenticate': 'Basic'}).end()",
                "s.writeHead(302, {location: 'https://login.example.test/'}).end()",
                "s.writeHead(200, {'content-type': 'application/zip'}).end('PK')",
                "s.writeHead(200, {'content-type': 'text/event-stream'}).write('data: 1\\n\\n')"
            })
    void anAppWithNoPageIsJudgedByStatus(String handler) throws IOException {
        serve(handler);

        assertThat(local.check(Map.of()).error()).isNull();
        local.sidecar.confirmReachable();
    }

    @Test
    void anErrorStatusFailsWithWhatTheAppSaid() throws IOException {
        serve("s.writeHead(q.url === '/' ? 200 : 500).end('No database')");

        assertThat(local.check(Map.of(), "/items").error().message())
                .isEqualTo("At /items: The app answered 500: No database");
    }

    @Test
    void aServerThatDiesOnARequestFailsWithItsLog() throws IOException {
        serve("nope()");

        assertThat(local.check(Map.of()).error().logTail()).contains("nope is not defined");
    }

    @Test
    void aServerThatNeverAnswersTimesOut() throws IOException {
        serve("");

        CheckResult verdict = local.judged(local.hold(), List.of(), List.of(), Duration.ofMillis(700));

        assertThat(verdict.error().code()).isEqualTo(ErrorCode.PAGE_TIMEOUT);
    }

    @Test
    void aScriptThatIsBeingBundledAgainGetsAnotherLook() throws IOException {
        serve("""
                if (q.url !== '/dep.js') return s.writeHead(200, {'content-type': 'text/html'}).end('Shop<script type=module src=dep.js></script>');
                s.writeHead(global.asked ? 200 : 504, {'content-type': 'text/javascript'}).end();
                global.asked = true;
                """);

        assertThat(local.check(Map.of()))
                .matches(CheckResult::passed)
                .extracting(CheckResult::warnings)
                .isEqualTo(List.of());
    }

    @Test
    void aCachedScriptDoesNotStandInForTheNewOne() throws IOException {
        serve("""
                const script = q.url === '/app.js';
                s.writeHead(200, {'content-type': script ? 'text/javascript' : 'text/html', 'cache-control': 'max-age=999'});
                s.end(script ? require('fs').readFileSync('app.js') : 'Shop<script src=app.js></script>');
                """);

        assertThat(local.check(Map.of("app.js", "")).passed()).isTrue();
        assertThat(local.check(Map.of("app.js", "nope()")).passed()).isFalse();
    }

    @Test
    void aServerThatPollsTheDiskIsGivenTimeToSeeTheChange() throws IOException {
        local.startNode("""
                const read = () => require('fs').readFileSync('app.js', 'utf8');
                let cached;
                const server = require('http').createServer((q, s) => {
                  s.setHeader('content-type', q.url === '/' ? 'text/html' : 'text/javascript');
                  if (q.url === '/') s.end('Shop<script src=/@vite/client></script><script src=/app.js></script>');
                  else s.end(q.url === '/app.js' ? (cached ??= read()) : 'new WebSocket("/", "vite-hmr")');
                }).listen(process.env.PORT, '127.0.0.1');
                const hot = new (require('%s/node_modules/ws').Server)({server});
                setInterval(() => {
                  if (!cached || cached === read()) return;
                  cached = undefined;
                  hot.clients.forEach(client => client.send('{"type":"update"}'));
                }, 1500);
                """.formatted(System.getProperty("pawl.root")));

        assertThat(local.check(Map.of("app.js", "1")).passed()).isTrue();
        assertThat(local.check(Map.of("app.js", "nope()")).error().code()).isEqualTo(ErrorCode.RUNTIME_ERROR);
    }

    private static void serve(String handler) throws IOException {
        String code = "require('http').createServer((q, s) => {" + handler + "}).listen(process.env.PORT, '127.0.0.1')";
        assertThat(local.startNode(code).status()).isEqualTo(Status.LISTENING);
    }

    @Test
    void aProxysErrorCountsAsACutOnlyIfItsBackEndTookTheRequest() throws IOException {
        local.startNode("""
                require('http').createServer((request, response) => {
                  if (request.url === '/') return response.end('<p>Shop');
                  console.error('http proxy error:', request.url === '/dead' ? 'connect ECONNREFUSED' : 'socket hang up');
                  response.writeHead(502).end();
                }).listen(process.env.PORT);""");
        local.release();

        LocalSidecar.HTTP.newCall(local.visit("/dead").build()).execute().close();
        assertThat(local.sidecar.hasJustCutAVisit()).isFalse();

        LocalSidecar.HTTP.newCall(local.visit("/crash").build()).execute().close();
        assertThat(local.sidecar.hasJustCutAVisit()).isTrue();
    }

    @Test
    void theProjectsOwnCheckersCanGainNoPrivileges() {
        assertThat(local.sidecar.diagnose(local.hold(), "grep NoNewPrivs /proc/self/status", LocalSidecar.LIMIT))
                .contains("NoNewPrivs:\t1\n");
    }
}
