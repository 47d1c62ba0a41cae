package dev.pawl.dev.e2e.spares;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.App.steps;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WarmServersTest extends WithSpares {
    private static final String VITE_CONFIG = """
            import react from "@vitejs/plugin-react";
            export default { plugins: [react()], define: { EDITION: '"%s"' } };""";

    @Test
    void aViteAppIsOnlyAnEditAndNothingOfThePlaceholderIsLeft() {
        try (App clean = stack.newApp("clean");
                App warm = stack.newApp("warm")) {
            stepsOf(clean, vite("shop", "underline"));
            awaitSpares();

            assertThat(stepsOf(warm, vite("shop", "underline")))
                    .containsExactly("create_sandbox", "write_files", "preview");
            assertSame(
                    warm, clean, "/", "/src/style.css", "/logo.txt", "/pawl-placeholder.txt", "/pawl-warm-up/main.ts");
            assertThat(browse(warm)).contains("shop one 0");
            assertStatus(warm.build(Map.of("src/main.jsx", "missing()")), "rolled_back");
            assertThat(browse(warm)).contains("shop one 0");
        }
    }

    @Test
    @Tag("full")
    void anotherViteAppIsJudgedByItsOwnFiles() {
        teach(vite("shop", "underline"));
        try (App blog = stack.newApp("blog");
                App broken = stack.newApp("broken")) {
            assertThat(stepsOf(blog, vite("blog", "italic"))).doesNotContain("start");
            assertThat(blog.visit("/src/style.css").text()).contains(".italic").doesNotContain(".underline");
            assertThat(blog.inSandbox("grep -rl shop . --exclude-dir=node_modules")
                            .stdout())
                    .isEmpty();
            awaitSpares();

            Map<String, String> files = vite("broken", "italic");
            files.put("src/main.jsx", "\nmissing();");
            JsonNode build = broken.build(files);
            assertError(build, "failed", "RUNTIME_ERROR");
            assertThat(steps(build)).doesNotContain("start");
            assertThat(build.at("/error/line").asInt()).isEqualTo(2);
        }
    }

    @Test
    @Tag("full")
    void aServerThatHasReadSomethingElseIsNotKept() {
        teach(vite("shop", "underline"));
        try (App withEnv = stack.newApp("env");
                App withFile = stack.newApp("file");
                App configured = stack.newApp("configured")) {
            withEnv.call("PATCH", "", Map.of("env", Map.of("VITE_PLAN", "gold")));
            assertThat(stepsOf(withEnv, vite("env", "italic")))
                    .contains("start")
                    .doesNotContain("install");
            assertThat(browse(withEnv)).contains("gold");
            awaitSpares();

            Map<String, String> files = vite("file", "italic");
            files.put(".env.local", "VITE_PLAN=silver");
            assertThat(stepsOf(withFile, files)).contains("start").doesNotContain("install");
            assertThat(browse(withFile)).contains("silver");
            awaitSpares();

            files = vite("configured", "italic");
            files.put("vite.config.js", VITE_CONFIG.formatted("two"));
            stepsOf(configured, files);
            assertThat(browse(configured)).contains("configured two");
            assertThat(spareOf(configured).orElseThrow().server())
                    .as("no other project's configuration has run here")
                    .isNull();
        }
    }

    @Test
    @Tag("full")
    void aNextAppIsOnlyAnEditAndNothingOfThePlaceholderIsLeft() {
        try (App clean = stack.newApp("clean");
                App warm = stack.newApp("warm");
                App broken = stack.newApp("broken")) {
            stepsOf(clean, next("Shop"));
            awaitSpares();

            assertThat(stepsOf(warm, next("Shop"))).containsExactly("create_sandbox", "write_files", "preview");
            assertSame(warm, clean);
            assertThat(warm.visit("/").text()).contains("Shop", "Header").doesNotContain("pawl-placeholder");
            assertThat(warm.visit("/about").text()).contains("About us");
            assertThat(warm.visit("/logo.txt").text()).isEqualTo("logo");
            awaitSpares();

            JsonNode build = broken.build(next("{missing}"));
            assertError(build, "failed", "RUNTIME_ERROR");
            assertThat(steps(build)).doesNotContain("start");
        }
    }

    private static void assertSame(App warm, App clean, String... paths) {
        String files = "find . -name node_modules -prune -o -name .next -prune -o -print | sort";
        assertThat(warm.inSandbox(files).stdout())
                .isEqualTo(clean.inSandbox(files).stdout());
        for (String path : paths) {
            assertThat(warm.visit(path).text().replaceAll("[?&]t=\\d+", ""))
                    .as(path)
                    .isEqualTo(clean.visit(path).text());
        }
        warm.call("POST", "/pause", null);
        assertThat(warm.get("/data").path("files")).isEmpty();
    }

    private static String browse(App app) {
        return app.call("POST", "/tools/browse", Map.of("screenshot", false))
                .json()
                .path("text")
                .asString();
    }

    private static Map<String, String> vite(String name, String style) {
        return new HashMap<>(Map.of(
                "package.json", """
                {"name": "%s", "type": "module", "scripts": {"dev": "vite"}, "dependencies": {"react": "^19", "react-dom": "^19"},
                 "devDependencies": {"vite": "^7", "@vitejs/plugin-react": "^5", "tailwindcss": "^3"}}""".formatted(name),
                "vite.config.js", VITE_CONFIG.formatted("one"),
                "postcss.config.js", "export default { plugins: { tailwindcss: {} } };",
                "tailwind.config.js", "export default { content: ['./index.html', './src/**/*.jsx'] };",
                "index.html", "<div id=root></div><script type=module src=/src/main.jsx></script>",
                "public/logo.txt", "logo",
                "src/style.css", "@tailwind utilities;",
                "src/main.jsx", """
                import { createRoot } from "react-dom/client";
                import "./style.css";
                createRoot(root).render(<h1 className="%s">%s {EDITION} {localStorage.length} {import.meta.env.VITE_PLAN}</h1>);""".formatted(style, name)));
    }

    private static Map<String, String> next(String heading) {
        return Map.of(
                "package.json", """
                {"scripts": {"dev": "next dev"}, "dependencies": {"next": "^16", "react": "^19", "react-dom": "^19"}}""",
                "app/layout.jsx",
                        "export default ({ children }) => <html><body><header>Header</header>{children}</body></html>;",
                "app/page.jsx", "export default () => <h1>" + heading + "</h1>;",
                "app/about/page.jsx", "export default () => <h1>About us</h1>;",
                "public/logo.txt", "logo");
    }
}
