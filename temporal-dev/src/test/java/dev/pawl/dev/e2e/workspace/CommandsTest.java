package dev.pawl.dev.e2e.workspace;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.App.nodeApp;
import static dev.pawl.dev.e2e.Shell.assertEnded;
import static dev.pawl.dev.e2e.Shell.shortly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import dev.pawl.store.sandbox.SandboxRecord;
import io.temporal.client.WorkflowClient;
import java.util.List;
import java.util.Map;
import okhttp3.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CommandsTest {
    private final Stack stack = Stack.shared();
    private final App app = stack.newApp("commands");
    private final Shell shell = new Shell(app);

    @AfterEach
    void deleteTheProject() {
        stack.e2b().script().clearFaults();
        app.close();
    }

    @Test
    void aCommandGetsOnlyWhatWasAskedForAndKeepsItOutOfHistoriesAndRequests() {
        app.call("PATCH", "", Map.of("env", Map.of("DATABASE_PASSWORD", "project-secret")));
        JsonNode result = shell.run(Map.of(
                "command",
                        "echo \"$TOKEN|$DATABASE_PASSWORD|$PWD\"; printf 'é project-secret' >/dev/stderr; exit 3 # own-words",
                "cwd", "../output",
                "env", Map.of("TOKEN", "it's a $token")));

        assertEnded(result, "completed");
        assertThat(result.path("exitCode").asInt()).isEqualTo(3);
        assertThat(result.path("stdout").asString()).isEqualTo("***||/home/user/output\n");
        assertThat(result.path("stderr").asString()).isEqualTo("é project-secret");
        assertThat(result.path("durationMs").isNumber()).isTrue();
        assertThat(shell.call("GET", "/commands/1/events", null).text())
                .containsSubsequence("event: output", "***", "event: command", "completed");
        String history = stack.bean(WorkflowClient.class)
                .fetchHistory(result.path("workflowId").asString())
                .getHistory()
                .toString();
        assertThat(List.of(
                        history, stack.e2b().script().requests(Operation.START).toString()))
                .allSatisfy(text -> assertThat(text)
                        .containsAnyOf("CommandWorkflow", "\"ask\"")
                        .doesNotContain("own-words", "$token"));

        String flood = shell.stdout("seq 1000000");
        assertThat(flood)
                .startsWith("1\n2\n")
                .contains("Pawl left out")
                .endsWith("\n1000000\n")
                .hasSizeLessThan(1 << 20);
        assertThat(shell.run(Map.of("command", "true", "cwd", "nowhere"))
                        .path("stderr")
                        .asString())
                .contains("No such file");
        assertThat(app.project().path("headVersion").asInt()).isZero();
    }

    @Test
    void aTimeLimitAndACancelKillEveryProcessOfTheCommand() {
        JsonNode late = shell.run(Map.of(
                "command", "setsid sleep 987 & trap '' TERM; sleep 987 & echo begun; wait", "timeoutSeconds", 1));
        assertEnded(late, "timed_out");
        assertThat(late.path("stdout").asString()).isEqualTo("begun\n");

        int running = shell.hold("(sleep 987 &)", "true");
        int waiting = shell.submit("touch ~/never");
        assertEnded(shell.call("POST", "/commands/" + waiting + "/cancel", null).json(), "cancelled");
        assertEnded(shell.call("POST", "/commands/" + running + "/cancel", null).json(), "cancelled");

        assertThat(shell.stdout("ls ~; cat /proc/[0-9]*/comm || true"))
                .contains("project", "bash")
                .doesNotContain("never", "sleep");
    }

    @Test
    @Tag("full")
    void aTaskWithNoWebAppKeepsItsFilesThroughPauseAndStop() {
        JsonNode first = shell.run("""
                echo 'print(6 * 7)' >main.py; chmod +x main.py; echo old >old.txt; printf 'data/\\n!dist/\\n' >.gitignore
                mkdir -p data dist __pycache__ node_modules; touch data/x dist/kept __pycache__/x node_modules/x ~/scratch; ln -s main.py link""");
        assertStatus(app.verdict(first.path("version").asInt()), "stored");
        assertThat(shell.paths()).containsExactly(".gitignore", "dist/kept", "main.py", "old.txt");
        assertThat(first.at("/warnings/0/message").asString()).contains("link");
        assertStatus(app.build(Map.of("notes.md", "from the API\n", "data/tracked", "one")), "stored");

        app.call("POST", "/pause", null);
        assertThat(shell.sandbox(stack).state()).isEqualTo(SandboxRecord.State.PAUSED);
        assertThat(shell.stdout("cat notes.md; rm link old.txt ~/scratch; printf two >data/tracked"))
                .isEqualTo("from the API\n");
        assertThat(shell.paths()).doesNotContain("old.txt");

        app.call("POST", "/stop", null);
        assertThat(app.sandboxes()).isEmpty();
        JsonNode rebuilt = shell.run("test -x main.py && cat data/*");
        assertThat(rebuilt.path("stdout").asString()).isEqualTo("two");
        assertThat(rebuilt.path("version").isNull()).isTrue();
        assertThat(app.sandboxes()).hasSize(1);
    }

    @Test
    void aBuildGoesOnDuringACommandAndItsEditIsNeverOverwritten() {
        assertStatus(app.build(nodeApp("one")), "ready");
        int id = shell.hold("echo '<h1>command</h1>' >page.html; echo new >new.txt", "true");

        assertStatus(app.build(Map.of("page.html", "<h1>edit</h1>")), "ready");
        app.call("POST", "/pause", null);
        assertThat(app.state()).isEqualTo("paused");
        shell.go(stack);

        JsonNode result = shell.result(id);
        assertThat(result.path("conflicts").toString()).isEqualTo("[\"page.html\"]");
        assertThat(result.at("/artifacts/0/status").asString()).isEqualTo("conflict");
        assertThat(shell.call("GET", "/artifacts/1", null).text()).isEqualTo("<h1>command</h1>\n");
        assertStatus(app.verdict(result.path("version").asInt()), "ready");
        assertThat(shell.file("new.txt")).isEqualTo("new\n");
        assertThat(app.visit("/").text()).contains("<h1>edit</h1>");
        assertThat(shell.stdout("cat page.html")).isEqualTo("<h1>edit</h1>");
    }

    @Test
    @Tag("full")
    void dependenciesAreInstalledWhereThatWorksAndACommandCanMendThem() {
        app.store(Map.of(
                "package.json", "{", "lib/package.json", "{\"name\": \"lib\"}", "lib/index.js", "console.log('lib')"));
        JsonNode mend = shell.run(
                "echo '{\"dependencies\": {\"lib\": \"file:lib\"}, \"scripts\": {\"postinstall\": \"exit 1\"}}' >package.json");
        assertThat(mend.at("/warnings/0/message").asString()).contains("not JSON");
        assertThat(shell.run("true").at("/warnings/0/code").asString()).isEqualTo("NOT_INSTALLED");

        app.store(Map.of("package.json", "\uFEFF{\"dependencies\": {\"lib\": \"file:lib\"}}"));
        JsonNode use = shell.run("node -e \"require('lib')\" && test -e package-lock.json");
        assertThat(use.path("stdout").asString()).isEqualTo("lib\n");
        assertThat(use.path("warnings")).isEmpty();
        assertThat(use.path("version").isNull())
                .as("what the install wrote is no change")
                .isTrue();

        shell.run(
                "mkdir more && echo '{\"name\": \"more\"}' >more/package.json && npm install --offline --no-audit ./more");
        assertThat(List.of(shell.file("package.json"), shell.file("package-lock.json")))
                .allMatch(text -> text.contains("file:more"));
    }

    @Test
    void theProjectsSecretsAreMaskedAndAWorkspaceThatCannotBeWrittenIsReplaced() {
        app.call("PATCH", "", Map.of("env", Map.of("KEY", "project-secret")));
        app.store(Map.of("src/a.txt", "project-secret"));
        assertThat(shell.stdout("cat src/a.txt; chmod a-w src")).isEqualTo("***");

        app.store(Map.of("src/b.txt", "written"));
        assertThat(shell.stdout("cat src/b.txt")).isEqualTo("written");
    }

    @Test
    void aCommandWhoseSandboxIsLostEndsAndIsNotRunAgain() {
        int id = shell.hold("echo once >>~/runs", "true");
        shell.killSandbox(stack);

        JsonNode lost = shell.result(id);
        App.assertError(lost, "failed", "SANDBOX_LOST");
        assertThat(lost.at("/error/message").asString()).contains("not run again");
        assertThat(shell.stdout("ls ~")).doesNotContain("runs");

        shell.killSandbox(stack);
        stack.e2b().script().times(2, Operation.GET, Fault.status(500));
        assertThat(shell.stdout("echo again")).isEqualTo("again\n");
    }

    @Test
    void aCommandRunsOnceThroughLostRepliesARepeatedRequestAndATerminatedWorkflow() {
        Request.Builder request =
                app.request("POST", "/commands", Map.of("command", "true")).header("Idempotency-Key", "k");
        assertThat(Reply.to(request).json().path("id"))
                .isEqualTo(Reply.to(request).json().path("id"));
        Request.Builder tool = app.request("POST", "/tools/run_command", Map.of("command", "true"))
                .header("Idempotency-Key", "t");
        assertThat(List.of(Reply.to(tool), Reply.to(tool)))
                .extracting(reply -> reply.json().at("/data/id").asInt())
                .containsOnly(2);
        int id = shell.hold("echo once >>~/runs", "cat ~/runs");

        stack.e2b().script().once(Operation.START, new Fault.DropReply());
        stack.bean(WorkflowClient.class)
                .newUntypedWorkflowStub(shell.now(id).path("workflowId").asString())
                .terminate("test");
        shell.go(stack);

        JsonNode result = shell.result(id);
        assertEnded(result, "completed");
        assertThat(result.path("stdout").asString()).isEqualTo("held\nonce\n");
    }

    @Test
    void anIdleWorkspacePauses() {
        app.call("PATCH", "", Map.of("pauseAfterSeconds", 1));
        shell.run("true");
        shortly().until(() -> shell.sandbox(stack).state() == SandboxRecord.State.PAUSED);
    }

    @Test
    void whenE2bRefusesTheCallerIsToldThatNothingRan() {
        stack.e2b().script().always(Operation.CREATE, new Fault.Answer(401, "Invalid API key", null));
        JsonNode result = shell.run(Map.of("command", "true"));
        App.assertError(result, "failed", "E2B_DENIED");
        assertThat(result.at("/error/message").asString()).startsWith("The command was not run.");
    }

    @Test
    @Tag("full")
    void whenE2bIsDownACommandEndsAndTheNextOneRunsOnceItIsBack() {
        stack.e2b().script().always(Operation.CREATE, Fault.status(500));
        App.assertError(shell.run(Map.of("command", "true")), "failed", "E2B_UNAVAILABLE");

        stack.e2b().script().clearFaults();
        shell.run("true");
        assertThat(app.sandboxes()).hasSize(1);
    }

    @Test
    void badRequestsAreRefusedAndStoreNothing() {
        for (Map<String, ?> request : List.of(
                Map.<String, Object>of(),
                Map.of("command", "true", "timeoutSeconds", 0),
                Map.of("command", "true", "env", Map.of("A B", "")),
                Map.of("command", "a\0b"))) {
            assertThat(shell.call("POST", "/commands", request).status()).isEqualTo(400);
        }
        assertThat(app.call("GET", "", null).status()).isEqualTo(404);
    }
}
