package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("full")
class RealToolsTest extends SharedServer {
    private static final int VITE_PORT = 5173;

    @Test
    void viteInstallsServesAndRebuildsItsCacheOnASnapshot() {
        TestSandbox source = api.create();
        source.upload("app/package.json", """
                {"type": "module", "dependencies": {"vite": "8.3.4", "is-number": "7.0.0", "ms": "2.1.3"}}""");
        source.upload("app/index.html", "<script type=module src=/main.js></script>");
        source.upload("app/main.js", "import isNumber from 'is-number'; document.body.append('is ' + isNumber(1))");
        source.run("cd app && npm install --no-audit --no-fund");
        startVite(source);
        awaitOptimized(source, "is-number");

        TestSandbox copy = api.createFrom(source.snapshot("{}"));
        copy.upload("app/later.js", "import ms from 'ms'; console.log(ms(1))");
        startVite(copy);
        copy.visit(VITE_PORT, "/later.js");

        awaitOptimized(copy, "ms");
        assertThat(copy.run("cd app && npm install --no-audit --no-fund ms@2.1.2 && npm ls ms"))
                .contains("ms@2.1.2");
    }

    @Test
    void chromiumRendersWithItsOwnSandboxOn() {
        TestSandbox box = api.create("'allow_internet_access':false");
        box.upload("page.html", "<body><script>document.body.append(6 * 7)</script>");

        assertThat(
                        box.run(
                                "timeout 60 chromium --headless --disable-gpu --no-first-run --disable-background-networking --dump-dom page.html 2>errors || cat errors"))
                .contains("</script>42");
    }

    private static void startVite(TestSandbox box) {
        box.runInBackground("bash -c 'cd app && npx vite'");
        await().atMost(Duration.ofSeconds(30))
                .until(() -> box.visit(VITE_PORT, "/main.js").status() == 200);
    }

    private static void awaitOptimized(TestSandbox box, String dependency) {
        await().untilAsserted(() -> assertThat(box.download("app/node_modules/.vite/deps/_metadata.json")
                        .text())
                .as(box.download("background.log").text())
                .contains("\"" + dependency + "\""));
    }
}
