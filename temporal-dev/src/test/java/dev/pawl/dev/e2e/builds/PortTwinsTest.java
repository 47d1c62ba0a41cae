package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** E2B opens a twin of each loopback port, which outlives its server for up to a second. */
@Tag("full")
@Timeout(180)
class PortTwinsTest {
    @Test
    void aNewServerGetsThePortOfTheOneBeforeIt() {
        try (App app = Stack.shared().newApp("twin")) {
            app.call("PATCH", "", Map.of("port", 4000));
            assertStatus(app.build(server("one", "127.0.0.1")), "ready");
            for (String text : List.of("two", "three")) {
                awaitTwin(app, 4000);
                assertStatus(app.build(server(text, "127.0.0.1")), "ready");
                Life.assertServes(app, text);
            }
            awaitTwin(app, 4000);
            assertStatus(app.build(server("four", "0.0.0.0")), "ready");
            Life.assertServes(app, "four");
        }
    }

    @Test
    void viteIsFollowedWhenItRestartsItselfAndFindsItsPortTaken() throws IOException {
        Map<String, String> source =
                Sources.with(Sources.example("todo"), "title.js", "export default 'one';", "vite.config.ts", """
                import react from "@vitejs/plugin-react";
                import title from "./title.js";

                export default { plugins: [react(), { name: "title", transformIndexHtml: (html) => `${html}<h1>${title}</h1>` }] };
                """);
        try (App app = Stack.shared().newApp("moving")) {
            app.call("PATCH", "", Map.of("port", 5173));
            assertStatus(app.build(source), "ready");
            awaitTwin(app, 5173);

            app.inSandbox("echo \"export default 'two';\" >title.js");
            awaitTwin(app, 5174);
            Life.assertServes(app, "two");

            assertStatus(app.build(Map.of("title.js", "export default 'three';")), "ready");
            Life.assertServes(app, "three");
            assertStatus(app.build(Map.of("src/App.tsx", "export const App = () => <p>four</p>;")), "ready");
            assertThat(app.notices()).isEmpty();
        }
    }

    private static Map<String, String> server(String text, String host) {
        return Sources.with(App.nodeApp(text), "server.js", """
                const page = require('fs').readFileSync('page.html');
                require('http').createServer((_, reply) => reply.setHeader('content-type', 'text/html').end(page)).listen(4000, '%s');
                """.formatted(host));
    }

    private static void awaitTwin(App app, int port) {
        String listening = "grep -q '1500007F:%04X 00000000:0000 0A' /proc/net/tcp".formatted(port);
        soon().until(() -> app.inSandbox(listening).succeeded());
    }
}
