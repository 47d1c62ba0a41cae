package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.files;
import static dev.pawl.dev.e2e.App.steps;
import static dev.pawl.dev.e2e.Sources.replacing;
import static dev.pawl.dev.e2e.Sources.with;
import static dev.pawl.dev.e2e.Verdicts.assertFault;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reloader;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Tab;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** One install of the Vite example serves all these tests. Each begins by replacing its files. */
class ViteAppTest {
    private static App app;
    private static Map<String, String> example;

    @BeforeAll
    static void buildTheExample() throws IOException {
        example = Sources.example("todo");
        app = Stack.shared().newApp("vite");
        assertReady(app.build(example));
        assertReady(app.change(Map.of("addPackages", List.of("lucide-react@1.98.0"))));
        example.put("package.json", app.call("GET", "/files/package.json", null).text());
    }

    @AfterAll
    static void delete() {
        app.close();
    }

    private static JsonNode build(String... changed) {
        return app.change(replacing(with(example, changed)));
    }

    private static String showing(String markup) {
        return "export function App() {\n  return " + markup + ";\n}\n";
    }

    @Test
    void anIconThatThePackageDoesNotExportIsNamed() {
        JsonNode build =
                build("src/App.tsx", "// Icons\nimport { Lasagne } from 'lucide-react';\n" + showing("<Lasagne />"));

        assertFault(build, "MISSING_EXPORT", "src/App.tsx:2", "Lasagne");
        assertThat(build.at("/error/package").asString()).isEqualTo("lucide-react");
    }

    @ParameterizedTest
    @CsvSource({
        "false, ./never-written, MISSING_FILE, ''",
        "false, @acme/charts/bar, MISSING_PACKAGE, @acme/charts",
        "true, ./never-written, MISSING_FILE, ''",
        "true, left-pad, MISSING_PACKAGE, left-pad"
    })
    void aDeepImportOfNothingIsNamedWithItsImporter(boolean lazy, String specifier, String code, String packageName) {
        String importer = lazy
                ? showing("<button onClick={() => import('./cart')}>Cart</button>")
                : "import { total } from './cart';\n" + showing("<p>{total}</p>");

        JsonNode build = build(
                "src/App.tsx",
                importer,
                "src/cart.ts",
                "export { total } from './shop/prices';",
                "src/shop/prices.ts",
                "// Prices\n\nimport { sum } from '" + specifier + "';\nexport const total = sum();");

        assertFault(build, code, "src/shop/prices.ts:3", specifier);
        assertThat(build.at("/error/package").asString("")).isEqualTo(packageName);
    }

    @Test
    void aSyntaxErrorHasItsFileAndLine() {
        assertFault(build("src/App.tsx", showing("<p>Hi</p>") + "const = 1;\n"), "SYNTAX_ERROR", "src/App.tsx:4");
    }

    @Test
    void aComponentThatThrowsHasItsLineInTheSource() {
        JsonNode build = build("src/App.tsx", """
                interface Cart {
                  items?: string[];
                }
                export function App() {
                  const cart: Cart = {};
                  const count = cart.items!.length;
                  return <p>{count}</p>;
                }
                """);

        assertFault(build, "RUNTIME_ERROR", "src/App.tsx:6", "reading 'length'");
    }

    @Test
    void aPageThatStaysEmptyFails() {
        assertFault(build("src/App.tsx", showing("null")), "BLANK_PAGE", "");
    }

    @Test
    void aDependencyThatViteMustBundleAnewIsNotAFault() {
        assertReady(build());

        JsonNode build = build(
                "src/App.tsx",
                "import { renderToString } from 'react-dom/server';\n" + showing("<p>{renderToString(<i />)}</p>"));

        assertThat(steps(assertReady(build))).containsExactly("write_files", "preview");
        assertThat(warnings(build)).isEmpty();
        assertThat(app.inSandbox("ls node_modules/.vite/deps").stdout()).contains("react-dom_server.js");
    }

    @Test
    void anEditReachesAnotherSitesIframeWithoutAReload() throws IOException {
        assertReady(build());
        try (Tab tab = Tab.embed(app)) {
            tab.click("li:last-child input");
            tab.awaitText("3 of 4 done");

            assertReady(build("src/App.tsx", example.get("src/App.tsx").replace("Today", "Tomorrow")));

            tab.awaitText("Tomorrow");
            assertThat(tab.evaluate("document.body.innerText")).contains("3 of 4 done");
            assertThat(tab.evaluate("window === top")).isEqualTo("false");
        }
        assertThat(app.inSandbox("cat vite.config.ts").stdout()).isEqualTo(example.get("vite.config.ts"));
    }

    @Test
    void visitorsSeeOnlyTheGoodVersionsOfASeries() throws IOException {
        assertReady(build("src/App.tsx", showing("<h1>first good</h1>")));
        try (Tab tab = Tab.open(app);
                Tab reloading = Tab.open(app);
                Reloader client = new Reloader(app, "/src/App.tsx")) {
            tab.awaitText("first good");
            reloading.reloadAllTheWhile();

            String throwing = "setTimeout(() => { throw new Error('broken'); });\n" + showing("<h1>broken</h1>");
            assertFault(app.build(Map.of("src/App.tsx", throwing)), "RUNTIME_ERROR", "src/App.tsx:1");
            String importing = "import clsx from 'clsx';\n" + showing("<h1>{clsx('second', 'good')}</h1>");
            assertFault(app.build(Map.of("src/App.tsx", importing)), "MISSING_PACKAGE", "src/App.tsx:1", "clsx");
            tab.awaitText("first good");
            assertReady(app.change(Map.of("addPackages", List.of("clsx@2"))));

            tab.awaitText("second good");
            reloading.awaitText("second good");
            assertThat(tab.seen()).containsExactly("first good", "second good");
            assertThat(reloading.seen())
                    .filteredOn(text -> !text.contains(Reloader.WAITING))
                    .containsExactly("first good", "second good");
            assertThat(client.stop())
                    .allMatch(reply -> reply.matches("(?s)200 .*(first good|deps/clsx).*"))
                    .anyMatch(reply -> reply.contains("first good"))
                    .anyMatch(reply -> reply.contains("deps/clsx"));
        }
    }

    @Test
    @Tag("full")
    void aChangeOfConfigurationTakesEffect() throws IOException {
        assertReady(
                build(
                        "src/App.tsx",
                        "class Box { lid?: string }\n"
                                + showing(
                                        "<p>{import.meta.env.VITE_SHOP} {globalThis.MOTTO} lid is {String('lid' in new Box())}</p>")));
        try (Tab tab = Tab.open(app)) {
            tab.awaitText("lid is true");

            assertReady(app.build(Map.of(".env", "VITE_SHOP=Bakery")));
            tab.awaitText("Bakery");

            assertReady(app.build(Map.of(
                    "vite.config.ts",
                    example.get("vite.config.ts").replace("plugins:", "define: { MOTTO: '\"Fresh\"' }, plugins:"))));
            tab.awaitText("Fresh");

            assertReady(app.build(Map.of(
                    "tsconfig.json",
                    example.get("tsconfig.json")
                            .replace("\"strict\"", "\"useDefineForClassFields\": false, \"strict\""))));
            tab.awaitText("lid is false");

            assertReady(app.build(Map.of(
                    "postcss.config.js", "export default { plugins: [(css) => { css.append('p { order: 7 }'); }] };")));
            tab.awaitValue("'order ' + getComputedStyle(document.querySelector('p')).order", "order 7");
        }
    }

    @Test
    @Tag("full")
    void aChangeOfTailwindsConfigurationTakesEffect() throws IOException {
        String config = "export default { content: ['./src/*.tsx'], theme: { colors: { brand: '%s' } } };";
        String color = "getComputedStyle(document.querySelector('p')).color";
        assertReady(build());
        assertReady(app.change(Map.of(
                "addPackages",
                List.of("tailwindcss@3"),
                "files",
                files(Map.of(
                        "src/App.tsx",
                        showing("<p className='text-brand'>Sale</p>"),
                        "src/style.css",
                        "@tailwind utilities;",
                        "postcss.config.js",
                        "export default { plugins: { tailwindcss: {} } };",
                        "tailwind.config.js",
                        config.formatted("#ff0000"))))));
        try (Tab tab = Tab.open(app)) {
            tab.awaitValue(color, "rgb(255, 0, 0)");

            assertReady(app.build(Map.of("tailwind.config.js", config.formatted("#0000ff"))));

            tab.awaitValue(color, "rgb(0, 0, 255)");
        }
    }
}
