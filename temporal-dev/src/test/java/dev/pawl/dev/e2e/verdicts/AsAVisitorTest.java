package dev.pawl.dev.e2e.verdicts;

import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Cli;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Tab;
import dev.pawl.dev.e2e.Verdicts;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** What works on a developer's machine works for a visitor, with the files unchanged. */
@Timeout(240)
class AsAVisitorTest {
    @Test
    void aPageThatCallsLocalhostGetsItsData() throws IOException {
        try (Input input = new Input("page-calls-localhost")) {
            assertThat(Verdicts.warnings(assertReady(input.next()))).isEmpty();
            try (Tab tab = Tab.open(input.app)) {
                tab.awaitText("basil, dill");
            }
        }
    }

    @Test
    void anOpenTabGetsAnEditThroughAFixedHotUpdatePort() throws IOException {
        try (Input input = new Input("fixed-hot-update-port")) {
            assertReady(input.next());
            try (Tab tab = Tab.open(input.app)) {
                tab.awaitText("Seed shelf");
                tab.evaluate("window.kept = 'state'");
                assertReady(input.next());
                tab.awaitText("Seed drawer");
                assertThat(tab.evaluate("window.kept")).isEqualTo("state");
            }
        }
    }

    @Test
    void aDevServerMaySpeakHttps() throws IOException {
        try (Input input = new Input("https-dev-server")) {
            assertReady(input.afterReady());
            try (Tab tab = Tab.open(input.app)) {
                tab.awaitText("Seed shelf");
                assertReady(input.app.build(
                        Map.of("src/App.jsx", input.file("src/App.jsx").replace("shelf", "box"))));
                tab.awaitText("Seed box");
            }
        }
    }

    @Test
    void aServiceWorkersCacheHidesNoNewVersion() throws IOException {
        try (Input input = new Input("cache-first-service-worker")) {
            assertReady(input.next());
            try (Tab tab = Tab.open(input.app)) {
                tab.awaitValue("navigator.serviceWorker.ready.then(each => each.active.state)", "activated");
                assertReady(input.next());
                tab.evaluate("location.reload()");
                tab.awaitText("Menu two");
                assertThat(tab.evaluate("navigator.serviceWorker.controller.state"))
                        .isEqualTo("activated");
            }
        }
    }

    @Test
    void anUncaughtErrorIsReportedWithItsPlaceAndAnUndefinedNameIsDiagnosed() throws Exception {
        try (Input input = new Input("undefined-name-in-a-handler")) {
            App app = input.app;
            assertReady(input.next());
            assertThat(app.get("/builds/1/diagnostics").path("diagnostics").toString())
                    .isEqualTo("[{\"file\":\"src/Home.jsx\",\"line\":2,\"message\":\"'toast' is not defined.\"}]");
            for (int visit = 1; visit <= 2; visit++) {
                try (Tab tab = Tab.open(app)) {
                    tab.click("button");
                    int count = visit;
                    await().until(() ->
                            app.get("/visitor-errors").at("/errors/0/count").asInt(0) == count);
                }
            }
            JsonNode errors = app.get("/visitor-errors").path("errors");
            assertThat(errors).hasSize(1);
            assertThat(errors.toString())
                    .contains(
                            "\"version\":1,\"message\":\"ReferenceError: toast is not defined\",\"file\":\"src/Home.jsx\",\"line\":2");
            assertThat(app.call("POST", "/tools/visitor_errors", Map.of())
                            .json()
                            .path("text")
                            .asString())
                    .contains("2 times in src/Home.jsx:2");
            assertThat(pawl("visitor-errors", app.name())).containsPattern("\n1 +2 .* src/Home.jsx:2 +ReferenceError");
            assertThat(pawl("diagnostics", app.name())).isEqualTo("src/Home.jsx:2  'toast' is not defined.\n");
        }
    }

    @Test
    @Tag("full")
    void signInStaysOnThePreviewsOrigin() throws IOException {
        try (Input input = new Input("sign-in-goes-to-localhost")) {
            assertReady(input.next());
            try (Tab tab = Tab.open(input.app.previewUrl() + "/api/auth/signin")) {
                assertThat(tab.evaluate("document.forms[0].action")).startsWith(input.app.previewUrl());
                tab.evaluate("document.forms[0].submit()");
                tab.awaitText("Hello Potter");
            }
        }
    }

    private static String pawl(String... arguments) throws Exception {
        var info = Stack.shared().dev().info();
        return new Cli(Map.of("PAWL_API_URL", info.apiUrl(), "PAWL_API_KEY", info.apiKey()), arguments)
                .exits(0)
                .out();
    }
}
