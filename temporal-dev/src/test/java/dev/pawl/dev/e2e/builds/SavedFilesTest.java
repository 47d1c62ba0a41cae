package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A project's own files, as Windows and editors save them. */
class SavedFilesTest {
    private final Stack stack = Stack.shared();

    @Test
    void anEnvFileWorksWithAMarkAndCrlfAndGetsAWarningWhereItCannot() {
        try (App app = stack.newApp("env-file")) {
            JsonNode build = app.build(Map.of(
                    "package.json", "{\"scripts\": {\"start\": \"node --env-file=.env server.js\"}}",
                    "server.js", """
                            require('http').createServer((request, response) =>
                              response.end(JSON.stringify([process.env.FIRST, process.env.LAST]))
                            ).listen(process.env.PORT);""",
                    ".env", "\uFEFFFIRST=café\r\nLAST=\"two words\"\r\n",
                    ".gitignore", "\uFEFFdist/\r\n"));
            assertStatus(build, "ready");
            assertThat(build.path("warnings")).isEmpty();
            assertThat(app.visit("/").text()).isEqualTo("[\"café\",\"two words\"]");

            build = app.change(Map.of(
                    "files",
                    List.of(
                            Sources.binary(".env", "\uFEFFFIRST=a\r\n".getBytes(UTF_16LE)),
                            Sources.binary("api/.env", "\uFEFFFIRST=a\n".getBytes(UTF_8)),
                            Sources.binary(".env.local", "FIRST=café\n".getBytes(ISO_8859_1)),
                            Sources.binary(".env.development", "# généré\nFIRST=a\n".getBytes(ISO_8859_1)),
                            Sources.binary(".gitignore", "dist\rout\r".getBytes(UTF_8)))));

            assertThat(build.path("warnings").findValuesAsString("message"))
                    .satisfiesExactlyInAnyOrder(
                            message -> assertThat(message).startsWith(".env is UTF-16"),
                            message -> assertThat(message).startsWith("api/.env starts with a byte order mark"),
                            message -> assertThat(message).contains(".env.local", "Windows-1252"),
                            message -> assertThat(message).startsWith(".gitignore ends lines with CR alone"));
        }
    }

    @Test
    void aManifestThatIsNotUtf8IsNamedAsSuch() {
        String manifest = "{\"description\": \"café\", \"scripts\": {\"start\": \"node server.js\"}}\r\n";
        Map.of("UTF-16", ("\uFEFF" + manifest).getBytes(UTF_16LE), "Windows-1252", manifest.getBytes(ISO_8859_1))
                .forEach((cause, content) -> {
                    try (App app = stack.newApp("manifest")) {
                        JsonNode build = app.change(Map.of("files", List.of(Sources.binary("package.json", content))));

                        assertError(build, "failed", "INVALID_PACKAGE_JSON");
                        assertThat(build.at("/error/message").asString()).contains(cause, "Save it as UTF-8");
                    }
                });
    }

    @Test
    void aCommandSavesNoFileThatAGitignoreNamesInAnyEncoding() {
        String rules = "# généré\r\nclé.txt\r\n*.token\r\n";
        Map<String, byte[]> saved = Map.of(
                "little", ("\uFEFF" + rules).getBytes(UTF_16LE),
                "big", rules.getBytes(UTF_16),
                "unmarked", rules.getBytes(UTF_16LE),
                "appended", ("clé.txt\n" + new String("*.token\r\n".getBytes(UTF_16LE), UTF_8)).getBytes(UTF_8),
                "returns", rules.replace("\n", "").getBytes(UTF_8),
                "latin", rules.getBytes(ISO_8859_1));
        try (App app = stack.newApp("gitignore")) {
            List<Map<String, String>> files = saved.entrySet().stream()
                    .map(each -> Sources.binary(each.getKey() + "/.gitignore", each.getValue()))
                    .toList();
            app.change(Map.of("files", files, "build", false));
            Shell shell = new Shell(app);

            shell.run("for each in */; do touch ${each}{clé.txt,a.token,kept.txt}; done");

            assertThat(shell.paths())
                    .containsExactlyInAnyOrderElementsOf(saved.keySet().stream()
                            .flatMap(folder -> Stream.of(folder + "/.gitignore", folder + "/kept.txt"))
                            .toList());
        }
    }
}
