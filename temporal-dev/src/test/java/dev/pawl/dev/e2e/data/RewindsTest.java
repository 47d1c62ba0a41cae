package dev.pawl.dev.e2e.data;

import static dev.pawl.dev.e2e.Life.soon;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.warning;
import static dev.pawl.dev.e2e.data.Orders.call;
import static dev.pawl.dev.e2e.data.Orders.openShop;
import static dev.pawl.dev.e2e.data.Orders.order;
import static dev.pawl.dev.e2e.data.Orders.orders;
import static dev.pawl.dev.e2e.data.Orders.savedPaths;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Shop;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;

/** Going back to an earlier save, by a call or with a version that is taken back. */
@Timeout(240)
@Tag("full")
class RewindsTest {
    private static final String DIES = "setTimeout(() => { throw new Error('out of luck') }, 4000);";

    @Test
    void aVersionThatIsTakenBackTakesItsMigrationWithIt() {
        String migration = "if (!db.prepare('pragma user_version').get().user_version)"
                + " db.exec(`alter table orders rename column id to name; pragma user_version = 1`);";
        try (App app = openShop(Stack.shared())) {
            assertReady(app.build(Shop.version("Two", migration + DIES)));

            soon().until(() -> app.notices().contains("DATA_RESTORED"));

            assertThat(orders(app)).isEqualTo("first");
            assertThat(app.notices()).containsExactly("SERVER_CRASHED", "VERSION_WITHDRAWN", "DATA_RESTORED");
        }
    }

    @Test
    void whatVisitorsEnteredInAVersionThatIsTakenBackStays() {
        try (App app = openShop(Stack.shared())) {
            assertReady(app.build(Shop.version("Two", DIES)));
            order(app, "/order/second");

            soon().until(() -> app.notices().contains("VERSION_WITHDRAWN"));

            assertThat(orders(app)).isEqualTo("first,second");
        }
    }

    @Test
    void whatVisitorsDeletedInAVersionThatIsTakenBackStaysDeleted() {
        try (App app = openShop(Stack.shared())) {
            app.inSandbox("touch upload.png");
            assertReady(app.build(Shop.version("Two", DIES)));
            app.inSandbox("rm upload.png");

            soon().until(() -> app.notices().contains("VERSION_WITHDRAWN"));

            assertThat(orders(app)).isEqualTo("first");
            assertThat(app.inSandbox("ls").stdout()).doesNotContain("upload.png");
        }
    }

    @Test
    void aRestoreCanItselfBeUndoneAndWorksOnAStoppedProject() {
        try (App app = openShop(Stack.shared())) {
            call(app, "pause");
            int early = app.get("/data").path("save").asInt();
            order(app, "/order/second");
            app.inSandbox("touch upload.png");

            assertThat(app.call("POST", "/data/restore", Map.of("save", early))
                            .json()
                            .path("state")
                            .asString())
                    .isEqualTo("running");

            assertThat(orders(app)).isEqualTo("first");
            assertThat(app.inSandbox("ls").stdout()).doesNotContain("upload.png");
            call(app, "stop");
            int late = app.get("/data").path("saves").findValues("save").stream()
                    .map(JsonNode::asInt)
                    .filter(save -> savedPaths(app, "?save=" + save).contains("upload.png"))
                    .findFirst()
                    .orElseThrow();
            assertThat(app.call("POST", "/tools/restore_data", Map.of("save", late))
                            .json()
                            .path("text")
                            .asString())
                    .contains("running");
            assertThat(orders(app)).isEqualTo("first,second");
            assertThat(app.call("POST", "/data/restore", Map.of("save", 999)).status())
                    .isEqualTo(404);
            assertThat(app.call("POST", "/data/restore", Map.of()).status()).isEqualTo(400);
        }
    }

    @Test
    void aRestoreBringsBackWhatAnEditWroteOver() {
        try (App app = Stack.shared().newApp("seeded")) {
            assertReady(app.build(Sources.with(Shop.version("One"), "db.json", "[]")));
            app.inSandbox("echo '[1]' >db.json");
            String save = warning(app.build(Map.of("db.json", "[ ]")), "DATA_REPLACED")
                    .replaceFirst("(?s).*save=(\\d+).*", "$1");

            app.call("POST", "/data/restore", Map.of("save", Integer.parseInt(save)))
                    .json();
            call(app, "stop");
            call(app, "resume");

            assertThat(app.inSandbox("cat db.json").stdout()).isEqualTo("[1]\n");
        }
    }
}
