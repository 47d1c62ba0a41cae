package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.dev.e2e.Sources.replacing;
import static dev.pawl.dev.e2e.Sources.server;
import static dev.pawl.dev.e2e.Sources.with;
import static dev.pawl.dev.e2e.Verdicts.assertFault;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.warning;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Rolling back an app that works is as much a fault as passing one that does not. */
class OddAppsTest {
    private static App app;

    @BeforeAll
    static void start() {
        app = Stack.shared().newApp("odd");
        assertReady(app.build(nodeApp("plain")));
    }

    @AfterAll
    static void delete() {
        app.close();
    }

    private static JsonNode page(String html) {
        return app.change(replacing(with(nodeApp(""), "page.html", html)));
    }

    @Test
    void aPageThatRendersLateIsReady() {
        assertReady(page("<body><script>setTimeout(() => document.body.append('At last'), 3000)</script>"));
    }

    @Test
    void aServerThatAnswersSlowlyIsReady() {
        assertReady(
                app.change(replacing(server("setTimeout(() => html('At last'), request.url === '/' ? 3000 : 0);"))));
    }

    @Test
    void aPageDrawnOnACanvasIsReady() {
        assertReady(page("<canvas id=c></canvas><script>c.getContext('2d').fillRect(9, 9, 99, 99)</script>"));
    }

    @Test
    void aPageThatLogsErrorsIsReadyWithAWarning() {
        JsonNode build = assertReady(page("<h1>Shop</h1><script>console.error(new Error('old browser'))</script>"));

        assertThat(warning(build, "CONSOLE_ERROR")).contains("old browser");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/login", "https://accounts.invalid/login"})
    void aRedirectToALoginPageIsReady(String location) {
        assertReady(app.change(replacing(server("request.url === '/' ? response.writeHead(302, { location: '" + location
                + "' }).end() : html('Sign in');"))));

        assertThat(app.visit("/").headers().get("Location")).isEqualTo(location);
    }

    @Test
    void anApiWithNoPageAtItsRootIsReady() {
        try (App api = Stack.shared().newApp("api")) {
            assertReady(api.build(
                    server("request.url === '/orders' ? response.end('[]') : response.writeHead(404).end();")));

            assertThat(api.visit("/orders").text()).isEqualTo("[]");
        }
    }

    @Test
    void anAppThatLosesItsPageFails() {
        assertReady(page("<h1>Shop</h1>"));

        assertFault(app.change(replacing(server("response.writeHead(404).end();"))), "HTTP_ERROR", "", "no page at /");
    }

    @Test
    void otherOriginsThatCannotBeReachedGiveWarnings() {
        JsonNode build = assertReady(page("""
                <link rel="stylesheet" href="https://fonts.invalid/serif.css">
                <script src="https://analytics.invalid/count.js"></script>
                <h1>Shop</h1>
                <script>fetch('https://backend.invalid/orders').then((reply) => reply.json())</script>
                """));

        assertThat(warning(build, "EXTERNAL_REQUEST_FAILED"))
                .contains("fonts.invalid", "analytics.invalid", "backend.invalid");
    }

    @Test
    void anUnreachableScriptExcusesNoOtherFault() {
        JsonNode build = page(
                "<script src='https://analytics.invalid/count.js'></script><h1>Shop</h1><script>chekout()</script>");

        assertError(build, "rolled_back", "RUNTIME_ERROR");
        assertThat(build.at("/error/message").asString()).contains("chekout");
    }

    @Test
    void eachCheckedBuildKeepsItsOwnScreenshot() throws IOException {
        String colored = "<body style='background: #%06x'>Shop";
        List<JsonNode> builds = List.of(
                assertReady(page(colored.formatted(0xff0000))),
                page(colored.formatted(0x00ff00) + "<script>missing()</script>"),
                assertReady(page(colored.formatted(0x0000ff))));

        List<Integer> colors = new ArrayList<>();
        for (JsonNode build : builds) {
            Reply png = app.call("GET", "/builds/" + build.path("version") + "/screenshot", null);
            colors.add(ImageIO.read(new ByteArrayInputStream(png.body())).getRGB(200, 200) & 0xffffff);
        }
        assertThat(colors).containsExactly(0xff0000, 0x00ff00, 0x0000ff);
    }
}
