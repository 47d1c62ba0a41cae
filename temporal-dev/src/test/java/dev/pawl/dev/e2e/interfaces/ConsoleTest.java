package dev.pawl.dev.e2e.interfaces;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.DevInfo;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import java.io.IOException;
import java.io.Writer;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import okhttp3.Headers;
import okhttp3.Request;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The web console in a real Chromium. The steps of each scenario are in console.mjs. */
class ConsoleTest {
    private static DevInfo info;
    private static Process browser;

    @BeforeAll
    static void startBrowser() throws IOException {
        info = Stack.shared().dev().info();
        String script =
                Sources.ROOT.resolve("temporal-dev/src/test/ts/console.mjs").toString();
        ProcessBuilder node = new ProcessBuilder("node", script, Stack.LOCAL_NAMES_ONLY).redirectErrorStream(true);
        node.environment().put("PAWL_API_URL", info.apiUrl());
        node.environment().put("PAWL_API_KEY", info.apiKey());
        browser = node.start();
    }

    @AfterAll
    static void stopBrowser() throws Exception {
        browser.getOutputStream().close();
        browser.waitFor(30, TimeUnit.SECONDS);
        browser.destroy();
    }

    @Test
    void aTypedChangeGoesLiveABrokenOneIsMarkedAndAnOldVersionIsRestored() throws IOException {
        play("editBreakAndRestore");
    }

    @Test
    void aConflictLosesNeitherSidesTextEvenIfTheTabCloses() throws IOException {
        play("conflict");
    }

    @Test
    void savesKeepLineEndingsAndSurviveTheNetwork() throws IOException {
        play("saving");
    }

    @Test
    @Tag("full")
    void oneWindowsSaveLeavesAnothersUnsavedText() throws IOException {
        play("twoWindows");
    }

    @Test
    @Tag("full")
    void theEditorNeverWritesToANewProjectOfTheSameName() throws IOException {
        play("nameUsedAgain");
    }

    @Test
    void markupStaysTextAndLookingWakesNothing() throws IOException {
        play("markupAndSleep");
    }

    @Test
    @Tag("full")
    void filesAreMadeRenamedAndDeletedByKeyboard() throws IOException {
        play("treeByKeyboard");
    }

    @Test
    @Tag("full")
    void aUserSignsInAndMakesAProject() throws IOException {
        play("signInAndCreate");
    }

    @Test
    void thePageHasAPolicyAndItsAssetsAreCompressedAndCached() {
        Reply page = get("/");
        assertThat(page.headers().get("Cache-Control")).isEqualTo("no-cache");
        assertThat(page.headers().get("Content-Security-Policy"))
                .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
                .endsWith("frame-src http://*.localhost:" + Stack.shared().dev().gatewayPort());

        assertThat(Pattern.compile("/assets/[^\"]+")
                        .matcher(page.text())
                        .results()
                        .map(MatchResult::group))
                .hasSize(3)
                .allSatisfy(path -> {
                    Reply asset = get(path, "Accept-Encoding", "gzip");
                    assertThat(asset.headers().get("Content-Encoding")).isEqualTo("gzip");
                    assertThat(asset.headers().get("Cache-Control")).contains("immutable");
                });
        Reply missing = get("/assets/gone.js");
        assertThat(missing.status()).isEqualTo(404);
        assertThat(missing.headers().values("Cache-Control")).noneMatch(value -> value.contains("immutable"));
    }

    private static Reply get(String path, String... headers) {
        return Reply.to(new Request.Builder().url(info.apiUrl() + path).headers(Headers.of(headers)));
    }

    private static void play(String scenario) throws IOException {
        try (App app = Stack.shared().newApp("console")) {
            Writer input = browser.outputWriter(UTF_8);
            input.write(scenario + " " + app.name() + "\n");
            input.flush();
            assertThat(browser.inputReader(UTF_8).readLine()).isEqualTo("passed");
        }
    }
}
