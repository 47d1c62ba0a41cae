package dev.pawl.dev.template;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Stack;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs the two scripts that call E2B, against a mock. They are laid out as a release, so that they compile nothing. */
@Tag("full")
@Timeout(180)
class ScriptsTest {
    @AutoClose
    private final TemplateService service = new TemplateService();

    @TempDir
    Path release;

    ScriptsTest() throws IOException {}

    @BeforeEach
    void layOut() throws IOException {
        Path root = Path.of(System.getProperty("pawl.root"));
        Files.createSymbolicLink(release.resolve("e2b"), root.resolve("e2b"));
        try (Stream<Path> scripts = Files.walk(root.resolve("bin"))) {
            for (Path script : scripts.toList()) {
                Files.copy(script, release.resolve(root.relativize(script)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
        Path lib = Files.createDirectory(release.resolve("lib")).toRealPath();
        Files.createFile(lib.resolve("cli.classpath"));
        Files.writeString(
                lib.resolve("temporal-dev.classpath"),
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(entry ->
                                lib.relativize(Path.of(entry).toAbsolutePath()).toString())
                        .collect(Collectors.joining(":", "", "\n")));
    }

    @Test
    void pawlTemplateBuildsTheTemplate() throws Exception {
        assertThat(start("bin/pawl-template", "--memory-mb", "4096").waitFor()).isZero();

        assertThat(output()).contains("The template pawl is ready.");
        assertThat(service.request("POST /v3/templates").json().path("memoryMB").asInt())
                .isEqualTo(4096);
    }

    @Test
    void devBuildsAMissingTemplateAndStarts() throws Exception {
        Process dev = start("bin/dev", "--e2b", "--port", "0");
        try {
            Life.soon().until(() -> !dev.isAlive() || output().contains("Pawl is running."));
        } finally {
            dev.destroy();
            dev.waitFor();
        }

        assertThat(output())
                .containsSubsequence(
                        "The template pawl is ready.", "sandboxes at E2B", "Pawl is running.", "Stopping Pawl.");
    }

    private Process start(String... command) throws IOException {
        ProcessBuilder script = new ProcessBuilder(command)
                .directory(release.toFile())
                .redirectErrorStream(true)
                .redirectOutput(release.resolve("output").toFile());
        script.environment().keySet().removeIf(name -> name.matches("(E2B|PAWL)_.*"));
        script.environment()
                .putAll(Map.of(
                        "E2B_API_KEY",
                        TemplateService.KEY,
                        "E2B_API_URL",
                        service.url(),
                        "E2B_SANDBOX_URL",
                        service.url(),
                        "E2B_PROXY_URL",
                        service.url(),
                        "E2B_DOMAIN",
                        "sandbox.test",
                        "PAWL_BROWSER_ARGS",
                        Stack.LOCAL_NAMES_ONLY));
        return script.start();
    }

    private String output() throws IOException {
        return Files.readString(release.resolve("output"));
    }
}
