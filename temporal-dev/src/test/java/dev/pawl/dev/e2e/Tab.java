package dev.pawl.dev.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A visitor's tab in a real Chromium, which resolves only local names. */
public final class Tab implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Process browser;

    private Tab(String command, String url) throws IOException {
        Path script = Sources.ROOT.resolve("temporal-dev/src/test/ts/tab.mjs");
        browser = new ProcessBuilder("node", script.toString(), Stack.LOCAL_NAMES_ONLY).start();
        ask(command, url);
    }

    public static Tab open(App app) throws IOException {
        return open(app.previewUrl());
    }

    public static Tab open(String url) throws IOException {
        return new Tab("open", url);
    }

    /** Opens another site's page, which has the preview in an iframe. */
    public static Tab embed(App app) throws IOException {
        return new Tab("embed", app.previewUrl());
    }

    /** The value of an expression in the app's page, or the error that it threw. */
    public String evaluate(String expression) {
        return ask("evaluate", expression).asString();
    }

    public void awaitValue(String expression, String value) {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(evaluate(expression)).contains(value));
    }

    public void awaitText(String text) {
        awaitValue("document.body.innerText", text);
    }

    /** Clicks once React has attached to the element. */
    public void click(String selector) {
        String element = "document.querySelector('" + selector + "')";
        awaitValue("Object.keys(" + element + ")", "__reactProps");
        evaluate(element + ".click()");
    }

    /** Real input, which an event that a script makes is not. */
    public void press(String key) {
        ask("press", key);
    }

    /** From now on, reloads the page as soon as it has shown something. */
    public void reloadAllTheWhile() {
        ask("keepReloading", "");
    }

    /** Each text that the page has shown, however briefly, and each error that it has thrown. */
    public List<String> seen() {
        return ask("seen", "").valueStream().map(JsonNode::asString).toList();
    }

    private JsonNode ask(String command, String argument) {
        try {
            Writer input = browser.outputWriter(UTF_8);
            input.write(JsonMapper.shared().writeValueAsString(List.of(command, argument)) + "\n");
            input.flush();
            String reply = browser.inputReader(UTF_8).readLine();
            if (reply == null) {
                throw new IOException(new String(browser.getErrorStream().readAllBytes(), UTF_8));
            }
            return JsonMapper.shared().readTree(reply);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        browser.getOutputStream().close();
        browser.onExit()
                .completeOnTimeout(browser, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .destroy();
    }
}
