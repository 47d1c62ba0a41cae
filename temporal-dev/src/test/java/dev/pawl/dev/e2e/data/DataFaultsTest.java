package dev.pawl.dev.e2e.data;

import static dev.pawl.dev.e2e.Life.soon;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.data.Orders.call;
import static dev.pawl.dev.e2e.data.Orders.openShop;
import static dev.pawl.dev.e2e.data.Orders.order;
import static dev.pawl.dev.e2e.data.Orders.orders;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Verdicts;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import dev.pawl.workflows.cleanup.CleanupRules;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Tag("full")
class DataFaultsTest extends OnShortLimits {
    @Test
    void aRefusedPauseAndAnExpiryKeepTheData() {
        try (App app = openShop(stack)) {
            script.always(Operation.PAUSE, Life.sandboxId(app), Fault.status(403));
            assertThat(call(app, "pause")).isEqualTo("stopped");
            order(app, "/order/second");

            assertThat(call(app, "pause")).isEqualTo("paused");
            Duration day = Duration.ofDays(1);
            cleanUp(new CleanupRules(false, 10, 1000, Duration.ZERO, Duration.ZERO, day, day));
            app.awaitState("stopped");
            assertThat(orders(app)).isEqualTo("first,second");
        }
    }

    @Test
    void aSandboxWhoseDataCannotBeSavedIsKeptThroughAStopAndARefusedPause() {
        try (App app = openShop(stack)) {
            String sandbox = Life.sandboxId(app);
            script.always(Operation.DOWNLOAD, sandbox, Fault.status(500));
            order(app, "/order/second");

            assertThat(call(app, "stop")).isEqualTo("paused");
            assertThat(app.notices()).contains("DATA_NOT_SAVED");
            script.always(Operation.PAUSE, sandbox, Fault.status(403));
            assertThat(orders(app)).isEqualTo("first,second");
            call(app, "pause");
            assertThat(orders(app)).isEqualTo("first,second");
            assertThat(app.sandboxes()).containsExactly(sandbox);

            script.clearFaults();
            assertThat(call(app, "stop")).isEqualTo("stopped");
            assertThat(orders(app)).isEqualTo("first,second");
        }
    }

    @Test
    void aSandboxBeyondRepairIsKeptEvenIfNoSaveHasShownData() {
        try (App app = stack.newApp("unseen")) {
            assertReady(app.build(Sources.server("html('page')")));
            String sandbox = Life.sandboxId(app);
            call(app, "pause");
            call(app, "resume");
            script.always(Operation.DOWNLOAD, sandbox, Fault.status(500));
            app.inSandbox("echo first >orders.txt");
            script.always(Operation.START, sandbox, Fault.status(500));

            JsonNode edit = app.build(Sources.server("html('edit')"));

            assertThat(edit.path("status").asString()).isEqualTo("failed");
            assertThat(Verdicts.warnings(edit)).contains("ROLLBACK_FAILED");
            assertThat(app.notices()).contains("DATA_NOT_SAVED");
            script.clearFaults();
            soon().until(() -> call(app, "resume"), "running"::equals);
            assertThat(app.sandboxes()).containsExactly(sandbox);
            assertThat(app.inSandbox("cat orders.txt").stdout()).isEqualTo("first\n");
        }
    }

    @Test
    void aRestoreGivesUpASandboxThatIsBeyondRepairAndSparesOneThatWorks() {
        try (App app = openShop(stack)) {
            String sandbox = Life.sandboxId(app);
            call(app, "pause");
            Map<String, Integer> save =
                    Map.of("save", app.get("/data").path("save").asInt());
            script.always(Operation.DOWNLOAD, sandbox, Fault.status(500));
            order(app, "/order/second");

            assertThat(app.call("POST", "/data/restore", save).status()).isEqualTo(503);
            assertThat(orders(app)).isEqualTo("first,second");

            script.always(Operation.START, sandbox, Fault.status(500));
            app.call("POST", "/data/restore", save).json();
            assertThat(orders(app)).isEqualTo("first");
            assertThat(Life.sandboxId(app)).isNotEqualTo(sandbox);
        }
    }

    @Test
    void anOlderDiskGetsTheNewerSave() {
        try (App app = openShop(stack)) {
            stack.e2b().rememberDisk(Life.sandboxId(app));
            order(app, "/order/second");
            call(app, "pause");

            script.once(Operation.RESUME, Fault.olderDisk());

            assertThat(orders(app)).isEqualTo("first,second");
        }
    }

    @Test
    void aWorkspaceThatCannotBeSavedIsKeptUntilItsDataIsGivenUp() {
        try (App app = stack.newApp("unsaved")) {
            Shell shell = new Shell(app);
            shell.run("truncate -s 600M big.bin");

            assertThat(app.call("POST", "/stop", null)
                            .json()
                            .at("/workspace/lastError/message")
                            .asString())
                    .contains("big.bin");
            assertThat(shell.stdout("ls")).isEqualTo("big.bin\n");

            app.call("DELETE", "/data?sandbox=workspace", null);
            assertThat(shell.stdout("ls")).isEmpty();
        }
    }
}
