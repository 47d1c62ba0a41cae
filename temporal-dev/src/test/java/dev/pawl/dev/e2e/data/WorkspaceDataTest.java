package dev.pawl.dev.e2e.data;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.data.Orders.awaitSaved;
import static dev.pawl.dev.e2e.data.Orders.call;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Stack;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

@Timeout(240)
class WorkspaceDataTest {
    private final Stack stack = Stack.shared();

    @Test
    void whatNoVersionHoldsOutlivesAStop() {
        try (App app = stack.newApp("kept")) {
            Shell shell = new Shell(app);
            shell.run("""
        git init -q; echo a >a.txt; git add .; git -c user.name=A -c user.email=a@example.test commit -qm First
        mkdir dist; echo built >dist/app.js; ln -s a.txt link; truncate -s 40M large.bin""");
            call(app, "stop");
            assertThat(app.sandboxes()).isEmpty();
            app.store(Map.of("a.txt", "edited\n"));

            assertThat(shell.stdout("git fsck 2>&1; git log --format=%s; cat dist/app.js link; stat -c %s large.bin"))
                    .isEqualTo("First\nbuilt\nedited\n41943040\n");
            assertThat(shell.paths()).containsExactly("a.txt");
        }
    }

    @Test
    @Tag("full")
    void aCommandWhoseSandboxIsLostReportsTheVersionOfItsWorkSoFar() {
        try (App app = stack.newApp("half")) {
            Shell shell = new Shell(app);
            app.store(Map.of("old.txt", "old", "gone.txt", "gone"));
            int id = shell.hold("echo half >new.txt; echo changed >old.txt; rm gone.txt", "true");
            awaitSaved(app, "?sandbox=workspace", "new.txt");

            shell.killSandbox(stack);

            JsonNode lost = shell.result(id);
            assertError(lost, "failed", "SANDBOX_LOST");
            assertThat(lost.path("version").asInt()).isEqualTo(2);
            assertThat(shell.paths()).containsExactly("new.txt", "old.txt");
            assertThat(shell.stdout("cat *.txt")).isEqualTo("half\nchanged\n");
        }
    }

    @Test
    @Tag("full")
    void whatAServiceWritesDuringAnInstallOutlivesAStopAndStaysOutOfVersions() {
        String service = """
            const fs = require('fs');
            require('http').createServer((_, reply) => reply.end()).listen(process.env.PORT);
            setInterval(() => {
              if (!fs.existsSync('/tmp/installing')) return;
              fs.writeFileSync('notes.txt', 'typed');
              fs.rmSync('/tmp/installing');
            }, 20);""";
        String once = "test -e ~/first && touch /tmp/installing && sleep 1; echo $TOKEN >>token.txt";
        try (App app = stack.newApp("during")) {
            Shell shell = new Shell(app);
            app.store(Map.of("service.js", service));
            app.call(
                    "PATCH",
                    "",
                    Map.of("services", List.of(Map.of("name", "notes", "command", "node service.js", "port", 6060))));
            shell.run("touch ~/first");
            app.store(Map.of("package.json", "{\"scripts\": {\"postinstall\": \"" + once + "\"}}"));
            assertThat(shell.stdout("cat notes.txt")).isEqualTo("typed");

            call(app, "stop");

            assertThat(app.sandboxes()).isEmpty();
            assertThat(shell.stdout("cat notes.txt")).isEqualTo("typed");
            assertThat(shell.paths()).containsExactly("package.json", "service.js");
            shell.run("echo more >>notes.txt");
            assertThat(shell.paths()).containsExactly("notes.txt", "package.json", "service.js");
        }
    }

    @Test
    @Tag("full")
    void aValueOfTheProjectsEnvThatOnlyTheInstallWasGivenEntersNoVersion() {
        try (App app = stack.newApp("token")) {
            Shell shell = new Shell(app);
            Map<String, String> env =
                    Map.of("TOKEN", "hunter2-hunter2", "TITLE", "The corner shop", "REGION", "europe-west");
            app.call("PATCH", "", Map.of("env", env)).json();
            String install = "test -e made.txt || echo $TOKEN >made.txt";
            app.store(Map.of(
                    "title.txt", "The corner shop",
                    "notes.txt", "notes\n",
                    "package.json", "{\"scripts\": {\"postinstall\": \"" + install + "\"}}"));

            JsonNode command = shell.run("""
                    cat made.txt >>notes.txt; base64 made.txt >encoded.txt; echo more >>made.txt
                    cp title.txt copy.txt; echo europe-west >region.txt""");

            assertThat(command.path("warnings").toString())
                    .contains("CHANGES_NOT_SAVED", "made.txt", "notes.txt", "encoded.txt");
            assertThat(shell.paths())
                    .containsExactly("copy.txt", "notes.txt", "package.json", "region.txt", "title.txt");
            assertThat(shell.file("notes.txt")).isEqualTo("notes\n");
            call(app, "stop");
            assertThat(app.sandboxes()).isEmpty();
            assertThat(shell.stdout("cat made.txt notes.txt")).isEqualTo("***\nmore\nnotes\n***\n");
            app.call("PATCH", "", Map.of("env", Map.of("TOKEN", "a-later-token")))
                    .json();
            assertThat(shell.stdout("cat made.txt")).isEqualTo("***\nmore\n");
            assertThat(shell.run("cp made.txt later.txt").path("warnings").toString())
                    .contains("later.txt");
            assertThat(shell.paths()).doesNotContain("made.txt", "later.txt");
            shell.run("sed -i 1d made.txt");
            assertThat(shell.file("made.txt")).isEqualTo("more\n");
        }
    }

    @Test
    @Tag("full")
    void aCommandThatLosesItsWatcherReportsItsVersionToo() {
        try (App app = stack.newApp("unwatched")) {
            JsonNode lost = new Shell(app).run(Map.of("command", "echo half >new.txt; kill -9 $PPID; sleep 5"));

            assertError(lost, "failed", "COMMAND_LOST");
            assertThat(lost.at("/error/message").asString()).contains("Version 1 holds");
        }
    }

    @Test
    @Tag("full")
    void aFileThatNeverRestsIsCopiedBeforeAnEditOverwritesIt() {
        String service = "require('http').createServer((_, reply) => reply.end()).listen(process.env.PORT);"
                + "let n = 0; setInterval(() => require('fs').appendFileSync('busy.txt', `<${n++}>`), 5);";
        try (App app = stack.newApp("restless")) {
            Shell shell = new Shell(app);
            app.store(Map.of("service.js", service, "busy.txt", ""));
            app.call(
                    "PATCH",
                    "",
                    Map.of("services", List.of(Map.of("name", "busy", "command", "node service.js", "port", 6060))));
            shell.run("true");
            app.store(Map.of("busy.txt", "edited"));

            String now = shell.stdout("cat busy.txt");

            assertThat(now).startsWith("edited<");
            int firstAfter = Integer.parseInt(now.replaceFirst("(?s)edited<(\\d+)>.*", "$1"));
            assertThat(app.get("/artifacts")
                            .path("artifacts")
                            .valueStream()
                            .map(artifact -> app.call("GET", "/artifacts/" + artifact.path("id"), null)
                                    .text()))
                    .anyMatch(copy -> copy.endsWith("<" + (firstAfter - 1) + ">"));
        }
    }
}
