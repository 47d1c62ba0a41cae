package dev.pawl.dev.e2e.interfaces;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.cli.Pawl;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Cli;
import dev.pawl.dev.e2e.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The pawl command against the real stack. */
class CliTest {
    private final Stack stack = Stack.shared();
    private final App app = stack.newApp("cli");
    private final String name = app.name();

    @TempDir
    Path home;

    private Path folder;

    @BeforeEach
    void makeFolder() throws IOException {
        folder = Files.createDirectory(home.resolve(name));
        announce();
    }

    @AfterEach
    void deleteProject() {
        app.close();
    }

    @Test
    void aProjectsLifeFromBuildToRemoval() throws Exception {
        for (var file : App.nodeApp("one").entrySet()) {
            write(file.getKey(), file.getValue());
        }
        pawl("build", folder.toString()).exits(0).prints("(3 files)").prints(app.previewUrl());
        try (Cli logs = pawl("logs", name, "--follow", "--json").prints("\"line\":\"listening\"")) {
            write("server.js", "console.log('\\x1b[2Jbroken \u202e'); throw new Error('no');\n");
            assertThat(pawl("build", folder.toString(), "--json")
                            .exits(1)
                            .json()
                            .path("status")
                            .asString())
                    .isEqualTo("rolled_back");
            logs.prints("broken \\u202E");
            assertThat(logs.out().lines().filter(line -> line.contains("\"line\":\"broken")))
                    .hasSize(1);

            assertThat(pawl("logs", name, "--version", "2").exits(0).out())
                    .contains("broken \n")
                    .doesNotContain("\033");
            assertThat(pawl("logs", name, "-n", "1").exits(0).out()).hasLineCount(1);
            assertThat(pawl("history", folder.toString()).exits(0).out())
                    .matches("(?s)VERSION.*\n2 +rolled_back .* From a folder: server.js\n1 +ready .*");
            Cli diff = pawl("diff", name).exits(0).prints("use --raw");
            assertThat(diff.out())
                    .startsWith("diff --git a/server.js b/server.js")
                    .contains("\n+console.log(");
            assertThat(pawl("diff", name, "live", "head", "--raw").exits(0).out())
                    .contains("\u202e");
            pawl("diff", name, "9").exits(4).prints("VERSION_NOT_FOUND");

            pawl("restore", name, "live").exits(0).prints("Version 3 of " + name + " is ready");
            assertThat(pawl("pause", name).exits(0).out()).containsPattern("State +paused\nHead +3\nLive +3\n");
            assertThat(pawl("status").exits(0).out()).containsPattern("\n" + name + " +paused +3 +3 +http");
            assertThat(pawl("resume", name, "--json")
                            .exits(0)
                            .json()
                            .path("state")
                            .asString())
                    .isEqualTo("running");

            pawl("rm", name).exits(2).prints("Pass --yes");
            pawl("rm", name, "--yes").exits(0);
            pawl("status", name).exits(4).prints("PROJECT_NOT_FOUND");
            logs.exits(4);
        }
    }

    @Test
    void watchSendsWhatTheUserChangesAndKeepsOtherEdits() throws Exception {
        write("index.html", "<h1>One</h1>");
        write("theirs.txt", "from the folder");
        try (Cli watch = pawl("watch", folder.toString()).prints(ready(1))) {
            app.store(Map.of("theirs.txt", "from the console", "added.txt", "by a command"));

            write(".index.html.swp", "<h1>Two</h1>");
            Files.move(folder.resolve(".index.html.swp"), folder.resolve("index.html"), ATOMIC_MOVE);
            watch.prints(ready(3)).prints("Kept what was changed elsewhere in added.txt, theirs.txt.");
            assertThat(app.visit("/").text()).isEqualTo("<h1>Two</h1>");
            assertThat(app.visit("/theirs.txt").text()).isEqualTo("from the console");

            for (int file = 0; file < 50; file++) {
                write("new/deep/" + file + ".log", "burst");
            }
            await().atMost(App.PATIENCE).until(() -> paths().size() == 53);

            Files.writeString(folder.resolve(".gitignore"), "*.log", UTF_16);
            watch.prints(".gitignore is not UTF-8");
            write(".gitignore", "*.log");
            await().atMost(App.PATIENCE)
                    .until(this::paths, List.of(".gitignore", "added.txt", "index.html", "theirs.txt")::equals);

            // As when bin/dev stops, and starts again.
            Files.delete(home.resolve("dev.json"));
            write("index.html", "<h1>Three</h1>");
            watch.prints("sent when it is back");
            announce();
            await().atMost(App.PATIENCE).until(() -> app.visit("/").text().contains("Three"));
        }

        write("index.html", "<h1>Four</h1>");
        int head = app.project().path("headVersion").asInt();
        try (Cli again = pawl("watch", folder.toString()).prints(ready(head + 1))) {
            assertThat(app.visit("/").text()).isEqualTo("<h1>Four</h1>");
            assertThat(app.visit("/theirs.txt").text()).isEqualTo("from the console");

            write("theirs.txt", "mine again");
            again.prints("replaced what was changed elsewhere in theirs.txt. Version " + (head + 1));
        }
        pawl("build", folder.toString()).exits(0).prints("replaced what was changed elsewhere in added.txt");
        assertThat(paths()).doesNotContain("added.txt");
    }

    @Test
    void runPassesOnOutputAndTheExitCodeAndCancelsOnASignal() throws Exception {
        pawl("run", name, "true").exits(125).prints("PROJECT_NOT_FOUND");
        app.store(Map.of("notes.txt", "hello"));

        Cli failing = pawl("run", "-e", "WHO=me", name, "cat notes.txt; printf \"\\033[31m$WHO\" >&2; exit 7")
                .exits(7);
        assertThat(failing.out()).isEqualTo("hello");
        assertThat(failing.err()).isEqualTo("me");
        assertThat(pawl("run", name, "--", "echo", "--json", "it's  $HOME")
                        .exits(0)
                        .out())
                .isEqualTo("--json it's  $HOME\n");
        assertThat(pawl("run", "--json", name, "echo hi")
                        .exits(0)
                        .json()
                        .path("stdout")
                        .asString())
                .isEqualTo("hi\n");
        pawl("run", "--timeout", "1", name, "sleep 60").exits(124);

        Path output = home.resolve("output");
        var builder = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Pawl.class.getName(),
                        "run",
                        name,
                        "echo started; sleep 200")
                .redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(variable -> variable.startsWith("PAWL_"));
        builder.environment().put("PAWL_HOME", home.toString());
        Process process = builder.start();
        try {
            await().atMost(App.PATIENCE).until(() -> Files.readString(output).contains("started"));
        } finally {
            process.destroy();
        }
        assertThat(app.get("/commands/5").path("status").asString()).isEqualTo("cancelled");
    }

    private Cli pawl(String... arguments) {
        return new Cli(Map.of("PAWL_HOME", home.toString()), arguments);
    }

    private void announce() throws IOException {
        Files.writeString(home.resolve("dev.json"), """
                {"apiUrl": "%s", "apiKey": "%s"}""".formatted(
                        stack.dev().info().apiUrl(), stack.dev().info().apiKey()));
    }

    private String ready(int version) {
        return "Version " + version + " of " + name + " is ready";
    }

    private List<String> paths() {
        return app.get("/files").path("files").findValuesAsString("path");
    }

    private void write(String path, String content) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        Files.writeString(folder.resolve(path), content);
    }
}
