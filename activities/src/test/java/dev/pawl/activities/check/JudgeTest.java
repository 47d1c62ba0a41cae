package dev.pawl.activities.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.activities.recipe.Project;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.core.sandbox.Observation.Ending;
import dev.pawl.core.sandbox.Observation.FailedRequest;
import dev.pawl.core.sandbox.Observation.Page;
import dev.pawl.core.sandbox.Observation.Source;
import dev.pawl.core.sandbox.Observation.Thrown;
import dev.pawl.core.sandbox.Observation.Thrown.Kind;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JudgeTest {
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
        var request = new FailedRequest("/src/form.ts", false, true, true, "Script", 500, "status 500", body, null);
        String log = "Error: other\n    at run (/home/user/project/api.js:9:1)\n";

        assertThat(Judge.judge(
                                new Observation(
                                        List.of(page(Ending.FAILED, List.of(), request)),
                                        null,
                                        Observation.Server.OTHER,
                                        false,
                                        log),
                                Project.EMPTY::beneath)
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
        assertThat(Judge.judge(
                                new Observation(List.of(page), null, Observation.Server.VITE, false, log),
                                Project.EMPTY::beneath)
                        .error())
                .extracting(BuildError::code, BuildError::file)
                .containsExactly(ErrorCode.MISSING_EXPORT, "app/page.tsx");
    }

    @Test
    void aMissingRootFailsOnlyASiteThatNamesNoOtherPage() {
        Page root = status("/", 404, "Not found");
        Page other = page(Ending.RENDERED, List.of());

        assertThat(judge(root).passed()).isTrue();
        assertThat(Judge.judge(
                                new Observation(List.of(root), null, Observation.Server.VITE, false, ""),
                                Project.EMPTY::beneath)
                        .passed())
                .isFalse();
        assertThat(Judge.judge(
                                new Observation(List.of(root, other), null, Observation.Server.VITE, false, ""),
                                Project.EMPTY::beneath)
                        .passed())
                .isTrue();
        assertThat(judge(other, status("/about", 404, "")).passed()).isFalse();
        assertThat(judge(status("/", 404, "Error: ENOENT: no such file or directory, stat 'index.html'"))
                        .error()
                        .code())
                .isEqualTo(ErrorCode.MISSING_FILE);
    }

    @Test
    void aFailedBackEndExcusesRejectionsButNotACrashOrAnEmptyPage() {
        FailedRequest backEnd = external("https://api.example.test/items", "Fetch", 0);
        String message = "TypeError: Cannot read properties of null (reading 'map')";

        assertThat(judge(page(Ending.RENDERED, List.of(thrown(Kind.REJECTED, message)), backEnd))
                        .passed())
                .isTrue();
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

        assertThat(judge(page(Ending.BLANK, List.of(undefined), library)).passed())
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
        Observation seen = new Observation(List.of(status("/", 404, "")), null, Observation.Server.NEXT, false, "");
        Project api = Project.EMPTY.with("app/api/orders/route.ts", "");

        assertThat(Judge.judge(seen, api::beneath).passed()).isTrue();
        assertThat(Judge.judge(seen, api.with("app/about/page.tsx", "")::beneath)
                        .passed())
                .isFalse();
        assertThat(Judge.judge(seen, Project.EMPTY::beneath).passed()).isFalse();
    }

    private static CheckResult judge(Page... pages) {
        return Judge.judge(
                new Observation(List.of(pages), null, Observation.Server.OTHER, false, ""), Project.EMPTY::beneath);
    }

    private static Page page(Ending ending, List<Thrown> exceptions, FailedRequest... requests) {
        return new Page("/", ending, 200, null, exceptions, List.of(requests), List.of(), null, List.of(), "");
    }

    private static Page status(String path, int status, String body) {
        return new Page(path, Ending.FAILED, status, body, List.of(), List.of(), List.of(), null, List.of(), "");
    }

    private static Thrown thrown(Kind kind, String message) {
        return new Thrown(message, kind, false, false, new Source("src/App.tsx", 2), message);
    }

    private static FailedRequest external(String url, String type, int status) {
        return new FailedRequest(url, true, false, false, type, status, "failed", null, null);
    }
}
