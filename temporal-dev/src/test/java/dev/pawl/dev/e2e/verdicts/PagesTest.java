package dev.pawl.dev.e2e.verdicts;

import static dev.pawl.dev.e2e.Verdicts.assertFault;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.warning;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Verdicts;
import java.util.List;
import java.util.Map;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Every page that a change can reach, and what models get wrong. */
@Timeout(240)
class PagesTest {
    @Test
    void anotherPageThatCrashesFailsAndAnEditChecksOnlyWhatItReaches() {
        try (Input input = new Input("linked-page-crashes")) {
            App app = input.app;
            assertFault(input.next(), "RUNTIME_ERROR", "src/About.jsx:3", "At /about");

            assertThat(checked(app.build(Map.of("src/About.jsx", page("<p>About</p>")))))
                    .containsExactly("/", "/about");
            assertThat(checked(app.build(Map.of("src/Home.jsx", page("<p>Home</p>")))))
                    .containsExactly("/");
            // React 18 says nothing of where an element was made.
            assertFault(
                    app.build(Map.of("src/About.jsx", page("<p>{{ a: 1 }}</p>"))), "RUNTIME_ERROR", "src/About.jsx");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPageThatIsBrokenInLiveBlocksNoOtherEdit(boolean stopped) {
        String server = """
                const fs = require('fs');
                require('http').createServer((request, response) => {
                  if (request.method === 'POST') fs.writeFileSync('orders', 'not JSON');
                  const orders = fs.existsSync('orders') ? fs.readFileSync('orders') : '[]';
                  const page = request.url === '/orders.html' ? 'orders.html' : 'index.html';
                  response.setHeader('content-type', 'text/html').end(String(fs.readFileSync(page)).replace('DATA', orders));
                }).listen(process.env.PORT);
                """;
        try (App app = Stack.shared().newApp("broken")) {
            assertReady(app.build(Map.of(
                    "server.js", server,
                    "index.html", "<body><a href=/orders.html>Orders</a>",
                    "orders.html", "<body>Orders<script>JSON.parse('DATA')</script>")));
            Reply.to(new Request.Builder().url(app.previewUrl()).post(RequestBody.EMPTY));
            if (stopped) {
                app.call("POST", "/stop", null);
            }

            JsonNode edit = assertReady(app.build(Map.of("server.js", server + "// Opening hours")));

            assertThat(warning(edit, "BROKEN_PAGE")).startsWith("At /orders.html: SyntaxError");
        }
    }

    @Test
    void aVerdictIsTheSameAfterAStop() {
        try (App app = Stack.shared().newApp("stopped")) {
            assertReady(app.build(Sources.server("html('Shop')")));
            app.call("POST", "/stop", null);

            assertFault(app.build(Sources.server("response.writeHead(404).end()")), "HTTP_ERROR", "");
        }
    }

    @Test
    void markupAroundAFileFailsAndReactsOwnErrorsNameTheirFile() {
        try (Input input = new Input("model-markup-in-a-file")) {
            assertFault(input.afterReady(), "SYNTAX_ERROR", "src/index.css:1");
            for (String element : List.of("<p style=\"color: red\">A</p>", "<p>{{ a: 1 }}</p>")) {
                assertFault(
                        input.app.change(Sources.onLive(Map.of("src/App.jsx", page(element), "src/Other.jsx", ""))),
                        "RUNTIME_ERROR",
                        "src/App.jsx:2");
            }
        }
    }

    @Test
    void aPageThatLosesItsContentOrItsStylesIsReported() {
        try (Input input = new Input("endless-spinner")) {
            assertThat(warning(assertReady(input.afterReady()), "CONTENT_LOST")).startsWith("/ shows 0 characters");
            JsonNode plain = input.app.build(Map.of(
                    "src/App.jsx", input.file("src/App.jsx"),
                    "src/main.jsx", input.file("src/main.jsx").replace("import \"./index.css\";", "")));
            assertThat(Verdicts.warnings(assertReady(plain))).containsExactly("UNSTYLED_PAGE");
        }
    }

    @Test
    @Tag("full")
    void tailwindThatMakesNoStylesIsExplained() {
        try (Input input = new Input("tailwind-makes-no-styles")) {
            assertThat(warning(assertReady(input.next()), "UNSTYLED_PAGE")).contains("postcss.config.js");
        }
    }

    @Test
    @Tag("full")
    void anApiCallThatGetsThePageIsReported() {
        try (Input input = new Input("fetch-gets-index-html")) {
            assertThat(warning(assertReady(input.next()), "REQUEST_FAILED"))
                    .startsWith("/api/rows: ")
                    .contains("HTML page");
        }
    }

    @Test
    @Tag("full")
    void aPlaceholderIsNamed() {
        try (Input input = new Input("placeholder-for-the-code")) {
            assertThat(warning(input.next(), "PLACEHOLDER")).startsWith("src/Home.jsx:2 ");
        }
    }

    @Test
    void oneReplyNamesEveryFault() {
        try (Input input = new Input("three-faults")) {
            JsonNode build = input.next();

            assertThat(build.path("errors")
                            .valueStream()
                            .map(error -> error.path("code").asString() + " " + error.path("line")))
                    .containsExactlyInAnyOrder("MISSING_PACKAGE 1", "MISSING_PACKAGE 2", "MISSING_FILE 3");
            assertThat(build.path("text").asString()).contains("uuid", "dayjs", "./Card");
        }
    }

    @Test
    void aTypeErrorIsADiagnosticAndAWriteToolReportsOnlyNewOnes() {
        try (Input input = new Input("type-error")) {
            assertReady(input.next());
            JsonNode found = input.app.get("/builds/1/diagnostics");
            assertThat(found.path("status").asString()).isEqualTo("done");
            assertThat(found.path("diagnostics"))
                    .singleElement()
                    .asString()
                    .contains("\"src/total.ts\",\"line\":1", "amount");

            String more = "\n" + input.file("src/total.ts") + "export const name: string = 1;\n";
            JsonNode result = input.app
                    .call("POST", "/tools/write_file", Map.of("path", "src/total.ts", "content", more))
                    .json();

            assertThat(result.path("text").asString())
                    .contains("src/total.ts:3: TS2322")
                    .doesNotContain("amount");
        }
    }

    private static String page(String element) {
        return "export default function Page() {\n  return " + element + ";\n}\n";
    }

    private static List<String> checked(JsonNode build) {
        return assertReady(build)
                .path("checkedPaths")
                .valueStream()
                .map(JsonNode::asString)
                .toList();
    }
}
