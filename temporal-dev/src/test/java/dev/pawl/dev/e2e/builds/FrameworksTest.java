package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.files;
import static dev.pawl.dev.e2e.Verdicts.assertFault;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.warnings;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Tab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With no settings, each framework builds, takes an edit, and rolls back from a broken one. */
@Tag("full")
class FrameworksTest {
    private static final String REACT_PAGE = "export default function Page() {\n  return <h1>{%s}</h1>;\n}\n";

    @TempDir
    private Path folder;

    @Test
    void viteWithReact() throws Exception {
        exercise(vite("react-ts"), "src/App.tsx", REACT_PAGE);
    }

    @Test
    void viteWithVue() throws Exception {
        exercise(
                vite("vue-ts"),
                "src/App.vue",
                "<script setup lang='ts'>\nconst title = %s;\n</script>\n<template><h1>{{ title }}</h1></template>\n");
    }

    @Test
    void viteWithSvelte() throws Exception {
        exercise(
                vite("svelte-ts"),
                "src/App.svelte",
                "<script lang='ts'>\nconst title = %s;\n</script>\n<h1>{title}</h1>\n");
    }

    @Test
    void nextWithTheAppRouter() throws Exception {
        exercise(next("--app"), "app/page.tsx", REACT_PAGE);
    }

    @Test
    void nextWithThePagesRouter() throws Exception {
        exercise(next("--no-app"), "pages/index.tsx", REACT_PAGE);
    }

    /** Astro's generator downloads its templates from GitHub. */
    @Test
    void astro() throws IOException {
        String page = "---\nconst title = %s;\n---\n<html><body><h1>{title}</h1></body></html>\n";
        exercise(
                files(Map.of(
                        "package.json",
                        "{\"type\": \"module\", \"scripts\": {\"dev\": \"astro dev\"}, \"dependencies\": {\"astro\": \"5.18.2\"}}",
                        "src/pages/index.astro",
                        page.formatted("'Astro'"))),
                "src/pages/index.astro",
                page);
    }

    @Test
    void express() throws Exception {
        exercise(generate("express-generator@4.16.1", "--view=ejs"), "routes/index.js", """
                module.exports = require('express').Router().get('/', (request, response) => {
                  response.render('index', { title: %s });
                });
                """);
    }

    @Test
    void plainHtml() throws IOException {
        String script = "// The heading\ndocument.querySelector('h1').textContent = %s;\n";
        exercise(
                files(Map.of(
                        "index.html",
                        "<h1></h1><script src='js/main.js'></script>",
                        "js/main.js",
                        script.formatted("'Plain'"))),
                "js/main.js",
                script);
    }

    /** The page's second line has a place for an expression, whose value it shows. */
    private static void exercise(List<Map<String, String>> sources, String path, String page) throws IOException {
        try (App app = Stack.shared().newApp("framework")) {
            assertThat(warnings(assertReady(app.change(Map.of("files", sources)))))
                    .doesNotContain("EXTERNAL_REQUEST_FAILED");
            assertReady(app.build(Map.of(path, page.formatted("'Edited'"))));

            assertFault(app.build(Map.of(path, page.formatted("1 +* 2"))), "SYNTAX_ERROR", path + ":2");
            assertFault(
                    app.build(Map.of(path, page.formatted("misspelt.title"))),
                    "RUNTIME_ERROR",
                    path + ":2",
                    "misspelt");

            assertThat(app.inSandbox("cat " + path).stdout()).contains("Edited");
            try (Tab tab = Tab.open(app)) {
                tab.awaitText("Edited");
                assertThat(tab.seen()).allMatch(text -> text.contains("Edited"));
            }
        }
    }

    private List<Map<String, String>> vite(String template) throws Exception {
        return generate("create-vite@9.4.1", "--template", template, "--no-interactive");
    }

    /** The empty template, since the others load fonts from Google. */
    private List<Map<String, String>> next(String router) throws Exception {
        return generate(
                "create-next-app@16.4.3",
                router,
                "--empty",
                "--ts",
                "--no-tailwind",
                "--no-linter",
                "--no-src-dir",
                "--use-npm",
                "--skip-install",
                "--disable-git",
                "--yes");
    }

    private List<Map<String, String>> generate(String generator, String... options) throws Exception {
        Path log = folder.resolve("generator.log");
        ProcessBuilder command = new ProcessBuilder("npx", "--yes", generator, "site")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.command().addAll(List.of(options));
        command.environment()
                .putAll(Map.of("CI", "true", "NEXT_TELEMETRY_DISABLED", "1", "XDG_CONFIG_HOME", folder.toString()));
        Process process = command.start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES) && process.exitValue() == 0)
                    .as(Files.readString(log))
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
        Path site = folder.resolve("site");
        List<Map<String, String>> sources = new ArrayList<>();
        try (Stream<Path> paths = Files.walk(site)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                sources.add(Sources.binary(site.relativize(file).toString(), Files.readAllBytes(file)));
            }
        }
        return sources;
    }
}
