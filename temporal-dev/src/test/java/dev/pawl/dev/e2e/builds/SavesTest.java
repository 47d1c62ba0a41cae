package dev.pawl.dev.e2e.builds;

import static dev.pawl.dev.e2e.Shell.shortly;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.Script;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a workspace saves, and what it must not. */
class SavesTest {
    private static final String NOTES = SandboxLayout.PROJECT + "/notes.txt";
    private static final Fault NONE = Fault.stall(Duration.ZERO);

    private final Stack stack = Stack.shared();
    private final Script script = stack.e2b().script();
    private final App app = stack.newApp("saves");
    private final Shell shell = new Shell(app);

    @AfterEach
    void deleteTheProject() {
        script.clearFaults();
        app.close();
    }

    @Test
    void aFolderPastTheLimitsHoldsBackOnlyItselfAndWhatMovedIntoIt() {
        app.store(Map.of("a.py", "first", "c.py", "second", "d.py", "third"));
        JsonNode result =
                shell.run("mkdir env; seq -f env/%g 5001 | xargs touch; mv a.py b.py; mv c.py env/e.py; rm d.py");

        assertThat(shell.paths()).containsExactly("b.py", "c.py");
        assertThat(result.at("/warnings/0/message").asString()).contains("env/");
        shell.run("true");
        assertThat(app.notices()).containsExactly("WORKSPACE_WARNING");
    }

    @Test
    void whatAnInstallWritesIsNoSourceAndNoRequestStaysOnTheDisk() {
        app.call(
                "PATCH",
                "",
                Map.of(
                        "env",
                        Map.of("NPM_TOKEN", "registry-secret"),
                        "installCommand",
                        "echo token=$NPM_TOKEN >.npmrc; echo $NPM_TOKEN >>config.txt; rm -f old.txt; echo made >made.txt"));
        app.store(Map.of("package.json", "{}", "config.txt", "plain", "old.txt", "old"));

        JsonNode first = shell.run("cat .npmrc; touch ~/.pawl/{request,upload}-left");
        assertThat(first.path("stdout").asString()).isEqualTo("token=***\n");
        assertThat(first.path("version").isNull()).isTrue();

        assertThat(shell.stdout("echo mine >made.txt; ls ~/.pawl")).doesNotContain("-left");
        assertThat(shell.paths()).containsExactly("config.txt", "made.txt", "old.txt", "package.json");
        assertThat(shell.file("config.txt")).isEqualTo("plain");
    }

    @Test
    @Tag("full")
    void anEditNeverConflictsWithItsOwnSaveAndIsNeverOverwrittenWithNoCopy() {
        // The changes are read, and the artifact is not: the step fails after the merge.
        script.once(Operation.DOWNLOAD, NONE).once(Operation.DOWNLOAD, Fault.status(401));
        JsonNode cut = shell.run(Map.of("command", "printf one >notes.txt; touch ~/output/display/chart"));
        assertThat(cut.at("/error/code").asString()).isEqualTo("E2B_DENIED");
        assertThat(shell.file("notes.txt")).isEqualTo("one");
        shell.put(stack, NOTES, "two");
        assertThat(shell.stdout("cat notes.txt")).isEqualTo("two");
        assertThat(shell.file("notes.txt")).isEqualTo("two");
        assertThat(app.notices()).doesNotContain("WORKSPACE_CONFLICT");

        // The first upload asks for the scan, and the second has head's files.
        app.store(Map.of("notes.txt", "from the API"));
        script.clearRequests().once(Operation.UPLOAD, NONE).once(Operation.UPLOAD, Fault.stall(Duration.ofSeconds(2)));
        int id = shell.submit("cat notes.txt");
        shortly().until(() -> script.requests(Operation.UPLOAD).size() >= 2);
        shell.put(stack, NOTES, "just in time");
        assertThat(shell.result(id).path("stdout").asString()).isEqualTo("from the API");
        assertThat(shell.call("GET", "/artifacts/2", null).text()).isEqualTo("just in time");
    }
}
