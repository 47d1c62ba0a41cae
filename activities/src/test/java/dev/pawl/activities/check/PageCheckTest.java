package dev.pawl.activities.check;

import static dev.pawl.domain.build.ErrorCode.BLANK_PAGE;
import static dev.pawl.domain.build.ErrorCode.HTTP_ERROR;
import static dev.pawl.domain.build.ErrorCode.MISSING_EXPORT;
import static dev.pawl.domain.build.ErrorCode.MISSING_FILE;
import static dev.pawl.domain.build.ErrorCode.MISSING_PACKAGE;
import static dev.pawl.domain.build.ErrorCode.PAGE_TIMEOUT;
import static dev.pawl.domain.build.ErrorCode.RUNTIME_ERROR;
import static dev.pawl.domain.build.ErrorCode.SYNTAX_ERROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Warning;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import okhttp3.Response;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Plain pages, served by the sidecar's file server and rendered by its Chromium. */
class PageCheckTest {
    private static final String WITH_MODULE = "<h1>Shop</h1>\n<script type=module src=app.js></script>";
    private static final String ANALYTICS = "<script src=https://stats.example.test/tag.js></script>";

    private static LocalSidecar local;

    @BeforeAll
    static void start(@TempDir Path home) throws IOException {
        local = new LocalSidecar(home);
        local.start("node $STATE/sidecar.mjs static .");
    }

    @AfterAll
    static void stop() {
        local.close();
    }

    static Stream<Arguments> brokenPages() {
        return Stream.of(
                argumentSet("syntax error", module("\nconst = 1"), SYNTAX_ERROR, "app.js", 2),
                argumentSet("uncaught error", module("\n\nnull.total"), RUNTIME_ERROR, "app.js", 3),
                argumentSet("rejection", module("Promise.reject(new Error('no'))"), RUNTIME_ERROR, "app.js", 1),
                argumentSet("error after a delay", module("setTimeout(() => nope(), 300)"), RUNTIME_ERROR, "app.js", 1),
                argumentSet("error after a fetch", module("fetch('/').then(r => r.a.b)"), RUNTIME_ERROR, "app.js", 1),
                argumentSet("missing import", module("\nimport './gone.js'"), MISSING_FILE, "app.js", 2),
                argumentSet("missing script", page(WITH_MODULE), MISSING_FILE, "index.html", 2),
                argumentSet(
                        "missing lazy import",
                        module("\nonclick = () => import('./gone.js')"),
                        MISSING_FILE,
                        "app.js",
                        2),
                argumentSet("package with no bundler", module("import 'react'"), MISSING_PACKAGE, "app.js", 1),
                argumentSet(
                        "missing export behind two lazy imports",
                        Map.of(
                                "index.html", WITH_MODULE,
                                "app.js", "onclick = () => import('./a.js')",
                                "a.js", "export const next = () => import('./café.js')",
                                "café.js", "\nimport { nope } from './a.js'"),
                        MISSING_EXPORT,
                        "café.js",
                        2),
                argumentSet(
                        "misspelt name beside unreachable analytics",
                        page(ANALYTICS + "<h1>Shop</h1>\n<script>cartTotl()</script>"),
                        RUNTIME_ERROR,
                        "index.html",
                        2),
                argumentSet(
                        "empty wrapper",
                        page("<div id=root><div style='height:100vh;background:#eee'></div></div><p hidden>Shop</p>"),
                        BLANK_PAGE,
                        null,
                        null),
                argumentSet(
                        "blank for want of a library",
                        page("<script type=module>import 'https://cdn.example.test/ui'</script>"),
                        BLANK_PAGE,
                        null,
                        null),
                argumentSet(
                        "own error after an outside request",
                        module("fetch('https://api.example.test/').catch(() => null).then(reply => reply.items)"),
                        RUNTIME_ERROR,
                        "app.js",
                        1),
                argumentSet(
                        "sent to localhost",
                        page("<script>location = 'http://localhost:1/login'</script>"),
                        HTTP_ERROR,
                        null,
                        null),
                argumentSet(
                        "another page",
                        Map.of("index.html", "Shop", "cart.html", "<body>Cart\n<script>nope()</script>"),
                        RUNTIME_ERROR,
                        "cart.html",
                        2),
                argumentSet("endless reloads", page("<script>location.reload()</script>"), PAGE_TIMEOUT, null, null),
                argumentSet(
                        "no index", Map.of("about.html", "About", "public/index.html", ""), HTTP_ERROR, null, null));
    }

    @ParameterizedTest
    @MethodSource
    void brokenPages(Map<String, String> files, ErrorCode code, String file, Integer line) throws IOException {
        assertThat(local.check(files).error())
                .extracting(BuildError::code, BuildError::file, BuildError::line)
                .containsExactly(code, file, line);
    }

    static Stream<Arguments> workingPages() {
        return Stream.of(
                argumentSet(
                        "slow to render",
                        page("<body><script>setTimeout(() => document.body.append('Hi'), 2500)</script>")),
                argumentSet("WebGL", page("<canvas id=c></canvas><script>c.getContext('webgl').clear(16384)</script>")),
                argumentSet(
                        "shadow DOM", page("<p id=p></p><script>p.attachShadow({mode: 'open'}).append('Hi')</script>")),
                argumentSet("dialog", module("alert('Welcome')")),
                argumentSet("worker", module("self.document && new Worker('app.js')")),
                argumentSet("camera refused", module("navigator.mediaDevices.getUserMedia({video: true})")),
                argumentSet("login elsewhere", page("<script>location = 'https://login.example.test/'</script>")),
                argumentSet(
                        "login here",
                        Map.of("index.html", "<script>location = '/login'</script>", "login.html", "Sign in")),
                argumentSet(
                        "unreachable library",
                        page(
                                "<script src=https://cdn.example.test/chart.js></script>Sales<script>new Chart()</script>")),
                argumentSet(
                        "secure, and not localhost",
                        module("if (!isSecureContext || location.host.includes('localhost')) nope()")),
                argumentSet(
                        "an event named error",
                        module("document.body.dispatchEvent(new CustomEvent('error', {bubbles: true}))")),
                argumentSet("own nodes only", module("if (document.scripts.length > 1) nope()")),
                argumentSet(
                        "a page that may have an effect",
                        Map.of(
                                "index.html",
                                "<a href=/delete/3>Delete</a>",
                                "logout.html",
                                "<body><script>nope()</script>")),
                argumentSet(
                        "optional script",
                        module("document.body.appendChild(document.createElement('script')).src = '/stats.js'")),
                argumentSet(
                        "lazy module that must not run yet",
                        Map.of(
                                "index.html",
                                WITH_MODULE,
                                "app.js",
                                "onclick = () => import('./a.js')",
                                "a.js",
                                "throw 1")));
    }

    @ParameterizedTest
    @MethodSource
    void workingPages(Map<String, String> files) throws IOException {
        assertThat(local.check(files).error()).isNull();
    }

    @Test
    void whatDoesNotStopThePageIsAWarning() throws IOException {
        CheckResult verdict =
                local.check(page("<link rel=stylesheet href=gone.css><h1>Shop</h1><script>console.error('Odd');"
                        + "fetch('https://api.example.test/items?key=secret').then(reply => reply.json())</script>"));

        assertThat(verdict.error()).isNull();
        assertThat(verdict.warnings())
                .contains(
                        new Warning(Warning.Code.REQUEST_FAILED, "/gone.css: status 404"),
                        new Warning(
                                Warning.Code.EXTERNAL_REQUEST_FAILED,
                                "https://api.example.test/items: net::ERR_NAME_NOT_RESOLVED"),
                        new Warning(Warning.Code.CONSOLE_ERROR, "Odd"));
    }

    @Test
    void aBrokenCheckPathIsNamed() throws IOException {
        CheckResult verdict =
                local.check(Map.of("index.html", "Shop", "cart.html", "Cart<script>nope()</script>"), "/cart");

        assertThat(verdict.error().message()).isEqualTo("At /cart: ReferenceError: nope is not defined");
    }

    @Test
    void nothingThatOneVersionStoredReachesTheNext() throws IOException {
        String store = "localStorage.a = sessionStorage.a = 1; document.cookie = 'a=1';"
                + "await navigator.serviceWorker.register('worker.js'); await navigator.serviceWorker.ready;"
                + "document.body.append('Stored')";
        String worker = "onfetch = event => event.respondWith(new Response('Old'))";
        assertThat(local.check(Map.of(
                                "index.html", "<body><script type=module>" + store + "</script>", "worker.js", worker))
                        .passed())
                .isTrue();

        CheckResult next = local.check(
                module("throw Error(`Found ${localStorage.length + sessionStorage.length}${document.cookie}`)"));

        assertThat(next.error().message()).isEqualTo("Error: Found 0");
    }

    @Test
    void aFailedCheckKeepsItsOwnScreenshot() throws IOException {
        local.check(page("<body style=background:red>Shop<script>nope()</script>"));
        long failed = local.hold() - 1;
        local.check(page("<body style=background:blue>Shop"));

        byte[] png = local.sidecar.screenshot(failed).orElseThrow();
        assertThat(ImageIO.read(new ByteArrayInputStream(png)).getRGB(600, 400)).isEqualTo(0xffff0000);
        assertThat(local.sidecar.screenshot(failed + 1)).isEmpty();
    }

    @Test
    void concurrentChecksAgree() throws IOException {
        local.check(module("setTimeout(() => nope(), 200)"));
        long epoch = local.hold();

        var checks = Stream.of(List.<String>of(), List.<String>of(), List.of("/index.html"))
                .map(paths ->
                        CompletableFuture.supplyAsync(() -> local.judged(epoch, paths, List.of(), LocalSidecar.LIMIT)))
                .toList();

        assertThat(checks)
                .allSatisfy(check -> assertThat(check.join().error().code()).isEqualTo(RUNTIME_ERROR));
    }

    @Test
    void aDeadBrowserIsReplaced() throws IOException {
        assertThat(local.check(page("Shop")).passed()).isTrue();
        local.browserProcesses().forEach(ProcessHandle::destroyForcibly);

        assertThat(local.check(page("Shop")).passed()).isTrue();
    }

    @Test
    @Tag("full")
    void anEndlessLoopFailsAndSparesTheNextCheck() throws IOException {
        assertThat(local.check(module("for (;;);")).error().code()).isEqualTo(PAGE_TIMEOUT);
        assertThat(local.check(page("Shop")).passed()).isTrue();
    }

    @Test
    void theFileServerHidesDotfilesAndForbidsCaching() throws IOException {
        local.check(Map.of("index.html", "Shop", ".env", "KEY=1", "app.js", ""));
        local.release();

        try (Response secret =
                        LocalSidecar.HTTP.newCall(local.visit("/.env").build()).execute();
                Response script = LocalSidecar.HTTP
                        .newCall(local.visit("/app.js?v=1").build())
                        .execute()) {
            assertThat(secret.code()).isEqualTo(404);
            assertThat(script.header("Content-Type")).contains("javascript");
            assertThat(script.header("Cache-Control")).isEqualTo("no-store");
        }
    }

    private static Map<String, String> page(String html) {
        return Map.of("index.html", html);
    }

    private static Map<String, String> module(String code) {
        return Map.of("index.html", WITH_MODULE, "app.js", code);
    }
}
