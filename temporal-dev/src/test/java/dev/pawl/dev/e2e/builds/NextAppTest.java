package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.Sources.replacing;
import static dev.pawl.dev.e2e.Sources.with;
import static dev.pawl.dev.e2e.Verdicts.assertFault;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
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

/** One install of the Next.js example serves all these tests. */
@Tag("full")
class NextAppTest {
    private static App app;
    private static Map<String, String> example;

    @BeforeAll
    static void buildTheExample() throws IOException {
        example = Sources.example("next");
        app = Stack.shared().newApp("next");
        assertReady(app.build(example));
    }

    @AfterAll
    static void delete() {
        app.close();
    }

    private static JsonNode build(String... changed) {
        return app.change(replacing(with(example, changed)));
    }

    @Test
    void aServerActionAndAHotUpdateWorkInAnotherSitesIframe() throws IOException {
        assertReady(build());
        try (Tab tab = Tab.embed(app)) {
            tab.awaitText("0 votes");
            tab.evaluate("window.mark = 'never reloaded'");

            tab.click("button");
            tab.awaitText("1 vote");
            assertReady(build("app/page.tsx", example.get("app/page.tsx").replace("lunch", "dinner")));

            tab.awaitText("What is for dinner?");
            assertThat(tab.evaluate("window.mark")).isEqualTo("never reloaded");
        }
        assertThat(app.inSandbox("ls").stdout()).doesNotContain("next.config");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            const Part = = 1;                                        | SYNTAX_ERROR    | ``
            import Part from './never-written';                      | MISSING_FILE    | ./never-written
            import Part from 'left-pad';                             | MISSING_PACKAGE | left-pad
            import { Part } from './votes';                          | MISSING_EXPORT  | Part
            function Part(): never { throw new Error('no table'); }  | RUNTIME_ERROR   | no table
            """)
    void aBrokenPageIsRolledBackWithItsFileAndLine(String source, String code, String inMessage) {
        JsonNode build = build(
                "app/page.tsx", "// The menu\n" + source + "\nexport default function Page() { return <Part />; }");

        assertFault(build, code, "app/page.tsx:2", inMessage);
        assertThat(app.visit("/").text()).contains("What is for ");
    }

    @Test
    void whatItsOverlayIsRefusedIsNoFaultOfTheApp() {
        JsonNode build = assertReady(build("app/noisy/page.tsx", """
                "use client";
                import { useEffect } from "react";
                export default function Page() {
                  useEffect(() => { console.error(new Error("Out of soup")); setTimeout(() => {}, 900); }, []);
                  return <h1>Soup</h1>;
                }"""));

        assertThat(build.path("warnings").toString()).contains("Out of soup").doesNotContain("REQUEST_FAILED");
    }

    @Test
    void itsEndpointsForTheDeveloperGiveVisitorsNothing() {
        assertReady(build(".env.local", "KEY=made-up"));

        assertThat(List.of(
                        "/__nextjs_source-map?filename=/home/user/project/.env.local",
                        "/__nextjs_source-map?filename=file:///home/user/.pawl/env",
                        "/__nextjs_source-map?filename=/home/user/project/app/page.tsx",
                        "/__nextjs_original-stack-frames",
                        "/__nextjs_launch-editor?file=app/page.tsx",
                        "/__nextjs_attach-nodejs-inspector",
                        "/_next/mcp"))
                .allSatisfy(url -> assertThat(app.visit(url).status()).as(url).isEqualTo(403));
    }
}
