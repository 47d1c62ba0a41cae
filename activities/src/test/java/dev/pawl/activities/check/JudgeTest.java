package dev.pawl.activities.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.activities.recipe.Project;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.core.sandbox.Observation.Ending;
import dev.pawl.core.sandbox.Observation.FailedRequest;
import dev.pawl.core.sandbox.Observation.Page;
import dev.pawl.core.sandbox.Observation.Source;
import dev.pawl.core.sandbox.Observation.Thrown;
import dev.pawl.core.sandbox.Observation.Thrown.Kind;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Findings;
import dev.pawl.domain.build.Warning;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JudgeTest {
    private static final Project API = Project.of("'scripts': {'start': 'node server.js'}");
    private static final Project VITE = Project.of(
                    "'scripts': {'dev': 'vite'}, 'dependencies': {'vite': '8', 'react-router': '7'}")
            .with("src/routes.jsx", "import Team from './Team';\n<Route path='/team' element={<Team />} />")
            .with("src/Team.jsx", "");

    @ParameterizedTest
    @CsvSource({
        "/node_modules/.vite/deps/lucide-react.js?v=1a, lucide-react, lucide-react",
        "/node_modules/.vite/deps/@radix-ui_react-tabs.js?v=1a, @radix-ui/react-tabs, @radix-ui/react-tabs",
        "/node_modules/.vite/deps/react-icons_fa.js?v=1a, react-icons, react-icons",
        "/src/cart.ts?t=17, src/cart.ts,"
    })
    void aMissingExportNamesTheModuleAndTheImporter(String url, String module, String packageName) {
        String message = "SyntaxError: The requested module '" + url + "' does not provide an export named 'Basket'";

        assertThat(judge(page(Ending.BLANK, List.of(thrown(Kind.THROWN, message))))
                        .error())
                .isEqualTo(new BuildError(
                        ErrorCode.MISSING_EXPORT,
                        module + " does not export Basket.",
                        "src/App.tsx",
                        2,
                        packageName,
                        message));
    }

    @Test
    void vitesErrorPageOutranksAnUnrelatedErrorInTheLog() {
        String body = """
                <script type="module">
                  const error = {"message":"Failed to resolve import \\"zod/v4\\" from \\"src/form.ts\\".",\
                "loc":{"file":"/home/user/project/src/form.ts","line":3}}
                  try { show(error) } catch {}
                """;
        var request =
                new FailedRequest("/src/form.ts", "GET", false, true, true, "Script", 500, "status 500", body, null);
        String log = "Error: other\n    at run (/home/user/project/api.js:9:1)\n";

        assertThat(judge(API, null, log, page(Ending.FAILED, List.of(), request))
                        .error())
                .extracting(BuildError::code, BuildError::file, BuildError::line, BuildError::packageName)
                .containsExactly(ErrorCode.MISSING_PACKAGE, "src/form.ts", 3, "zod");
    }

    @Test
    void anErrorPageOfExpressGivesItsSource() {
        Page page = status(
                "/",
                500,
                "<pre>TypeError: x is not a function<br> &nbsp; &nbsp;at /home/user/project/server.js:7:3</pre>");

        assertThat(judge(page).error())
                .extracting(BuildError::code, BuildError::file, BuildError::line)
                .containsExactly(ErrorCode.RUNTIME_ERROR, "server.js", 7);
    }

    @Test
    void webpacksWarningExplainsThePageThatItBroke() {
        Page page = status("/", 500, "<template data-next-error-message=\"It&#x27;s undefined\"></template>");
        String log = "⚠ ./app/page.tsx\nAttempted import error: 'Cart' is not exported from './ui'.\n";

        assertThat(judge(page).error().message()).isEqualTo("The app answered 500: It's undefined");
        assertThat(judge(API, null, log, page).error())
                .extracting(BuildError::code, BuildError::file)
                .containsExactly(ErrorCode.MISSING_EXPORT, "app/page.tsx");
    }

    @Test
    void aMissingRootFailsOnlyASiteThatNamesNoOtherPage() {
        Page root = status("/", 404, "Not found");
        Page other = page(Ending.RENDERED, List.of());

        assertThat(judge(root).passed()).isTrue();
        assertThat(judge(VITE, null, "", root).passed()).isFalse();
        assertThat(judge(VITE, null, "", root, other).passed()).isTrue();
        assertThat(judge(other, status("/about", 404, "")).passed()).isFalse();
        assertThat(judge(status("/", 404, "Error: ENOENT: no such file or directory, stat 'index.html'"))
                        .error()
                        .code())
                .isEqualTo(ErrorCode.MISSING_FILE);
    }

    @Test
    void aFailedOutsideRequestExcusesOnlyItsOwnError() {
        FailedRequest backEnd = external("https://api.example.test/items", "Fetch", 0);
        String message = "TypeError: Cannot read properties of null (reading 'map')";

        assertThat(judge(page(Ending.RENDERED, List.of(thrown(Kind.REJECTED, "TypeError: Failed to fetch")), backEnd))
                        .passed())
                .isTrue();
        assertThat(judge(page(Ending.RENDERED, List.of(thrown(Kind.REJECTED, message)), backEnd))
                        .passed())
                .isFalse();
        assertThat(judge(page(Ending.RENDERED, List.of(thrown(Kind.CAUGHT_BY_BOUNDARY, message)), backEnd))
                        .passed())
                .isFalse();
        assertThat(judge(page(Ending.BLANK, List.of(), backEnd)).passed()).isFalse();
    }

    @Test
    void aFailedFontExcusesNothing() {
        FailedRequest font = external("https://fonts.example.test/a.woff2", "Font", 0);

        assertThat(judge(page(Ending.RENDERED, List.of(thrown(Kind.REJECTED, "Error: no cart")), font))
                        .passed())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "ReactDOM, react-dom.min.js, 0, true",
        "$, jquery.js, 503, true",
        "Chart, chart.js, 404, false",
        "t, tag.js, 0, false"
    })
    void anUnreachableLibraryExcusesItsOwnName(String name, String script, int status, boolean passes) {
        Thrown undefined = thrown(Kind.THROWN, "ReferenceError: " + name + " is not defined");
        FailedRequest library = external("https://cdn.example.test/" + script, "Script", status);

        assertThat(judge(page(Ending.RENDERED, List.of(undefined), library)).passed())
                .isEqualTo(passes);
    }

    @Test
    void aHydrationMismatchIsAWarning() {
        CheckResult verdict =
                judge(page(Ending.RENDERED, List.of(thrown(Kind.THROWN, "Error: Hydration failed because of a date"))));

        assertThat(verdict.passed()).isTrue();
        assertThat(verdict.warnings()).singleElement().asString().contains("Hydration failed");
    }

    @Test
    void warningsAreFewAndShort() {
        FailedRequest[] images = IntStream.range(0, 20)
                .mapToObj(i -> external("https://img.example.test/" + i + "x".repeat(5000), "Image", 0))
                .toArray(FailedRequest[]::new);

        assertThat(judge(page(Ending.RENDERED, List.of(), images)).warnings())
                .hasSize(10)
                .allMatch(warning -> warning.message().length() < 700);
    }

    @Test
    void aNextProjectNeedsAPageAtItsRootUnlessItIsOnlyAnApi() {
        Page root = status("/", 404, "");
        Project next = Project.of("'scripts': {'dev': 'next dev'}, 'dependencies': {'next': '16'}");
        Project api = next.with("app/api/orders/route.ts", "");

        assertThat(judge(api, null, "", root).passed()).isTrue();
        assertThat(judge(api.with("app/about/page.tsx", ""), null, "", root).passed())
                .isFalse();
        assertThat(judge(next, null, "", root).passed()).isFalse();
    }

    @Test
    void aRootThatLiveShowedMustNotGoMissing() {
        Findings live = Findings.NONE.withPages(Map.of("/", new Findings.Page("/", false, 12, 0)));

        assertThat(judge(API, live, "", status("/", 404, "Cannot GET /")).passed())
                .isFalse();
    }

    @Test
    void aPageThatLiveHasBrokenIsAWarningAndOneThatItMayHaveIsASuspect() {
        Page root = page(Ending.RENDERED, List.of());
        Page team = new Page(
                "/team",
                "/team",
                true,
                Ending.BLANK,
                200,
                null,
                null,
                List.of(thrown(Kind.THROWN, "Error: no team")),
                List.of(),
                List.of(),
                null,
                List.of(),
                "");

        CheckResult unknown = judge(VITE, Findings.NONE, "", root, team);
        assertThat(unknown.error().message()).isEqualTo("At /team: Error: no team");
        assertThat(unknown.findings().suspects()).containsExactly("/team");

        CheckResult known = judge(VITE, unknown.findings(), "", root, team);
        assertThat(known.passed()).isTrue();
        assertThat(known.warnings().getFirst())
                .isEqualTo(new Warning(Warning.Code.BROKEN_PAGE, "At /team: Error: no team (in src/App.tsx:2)"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "[1] ;[0] TypeError: a is not a function;[0]     at /home/user/project/api.js:3:1;[0] ;[0] Node.js v26.1.0;[1] Error: connect ECONNREFUSED|api.js",
                "[api] Missing DATABASE_URL;[api] npm run server exited with code 1|",
            })
    void aProcessThatDiedFailsAPageThatRenders(String log, String file) {
        assertThat(judge(API, null, log.replace(';', '\n'), page(Ending.RENDERED, List.of()))
                        .error()
                        .file())
                .isEqualTo(file);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Node.js v26.1.0",
                "[ERROR] 12:00:01 No Redis, using memory",
                "Failed running a migration, skipping",
                "[1] tsc --noEmit exited with code 2",
                "Error: no dist;Node.js v26.1.0;[nodemon] app crashed - waiting for file changes;[nodemon] restarting due to changes..."
            })
    void aGreetingAChoreOrACrashThatWasMendedFailsNothing(String log) {
        assertThat(judge(API, null, log.replace(';', '\n'), page(Ending.RENDERED, List.of()))
                        .passed())
                .isTrue();
    }

    private static CheckResult judge(Page... pages) {
        return judge(API, null, "", pages);
    }

    private static CheckResult judge(Project files, Findings live, String log, Page... pages) {
        return new Judge(new SiteMap(files, files.recipe()), Set.of(), live)
                .judge(new Observation(List.of(pages), null, log));
    }

    private static Page page(Ending ending, List<Thrown> exceptions, FailedRequest... requests) {
        return new Page(
                "/",
                null,
                false,
                ending,
                200,
                null,
                null,
                exceptions,
                List.of(requests),
                List.of(),
                null,
                List.of(),
                "");
    }

    private static Page status(String path, int status, String body) {
        return new Page(
                path,
                null,
                false,
                Ending.FAILED,
                status,
                body,
                null,
                List.of(),
                List.of(),
                List.of(),
                null,
                List.of(),
                "");
    }

    private static Thrown thrown(Kind kind, String message) {
        return new Thrown(message, kind, false, false, new Source("src/App.tsx", 2), message);
    }

    private static FailedRequest external(String url, String type, int status) {
        return new FailedRequest(url, "GET", true, false, false, type, status, "failed", null, null);
    }
}
