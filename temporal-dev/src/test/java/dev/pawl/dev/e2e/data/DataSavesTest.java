package dev.pawl.dev.e2e.data;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.Life.soon;
import static dev.pawl.dev.e2e.Verdicts.assertReady;
import static dev.pawl.dev.e2e.Verdicts.warning;
import static dev.pawl.dev.e2e.data.Orders.awaitSaved;
import static dev.pawl.dev.e2e.data.Orders.call;
import static dev.pawl.dev.e2e.data.Orders.openShop;
import static dev.pawl.dev.e2e.data.Orders.orders;
import static dev.pawl.dev.e2e.data.Orders.savedPaths;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Cli;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Shop;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.domain.Hashes;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.store.project.Event;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Data outlives its sandbox. */
@Timeout(240)
class DataSavesTest {
    @Test
    void aStopKeepsTheDataAndOnlyTheDataUntilAReset() {
        try (App app = openShop(Stack.shared())) {
            app.call("PATCH", "", Map.of("dataPaths", List.of("dist/kept.js", "!tmp/")));
            app.inSandbox("""
        mkdir -p uploads/build dist .cache tmp empty node_modules
        echo '*' >.gitignore; echo $PAWL_DATA_DIR
        touch 'uploads/build/é "1".log' dist/{app.js,app.sqlite,kept.js,orders.txt} theme.css .cache/a tmp/a node_modules/a server.log ~/data/key
        ln -s shop.db link; chmod 700 ~/data/key""");

            assertThat(call(app, "stop")).isEqualTo("stopped");
            assertThat(savedPaths(app, ""))
                    .containsExactly(
                            ".gitignore",
                            "@data/key",
                            "dist/app.sqlite",
                            "dist/kept.js",
                            "dist/orders.txt",
                            "link",
                            "shop.db",
                            "shop.db-wal",
                            "theme.css",
                            "uploads/build/é \"1\".log");
            assertThat(app.get("/files").path("files").findValuesAsString("path"))
                    .containsExactly("package.json", "server.js");
            assertThat(orders(app)).isEqualTo("first");
            assertThat(app.inSandbox("readlink link; stat -c %a ~/data/key; ls -d empty")
                            .stdout())
                    .isEqualTo("shop.db\n700\nempty\n");

            assertThat(app.call("DELETE", "/data", null).status()).isEqualTo(204);
            assertThat(orders(app)).isEmpty();
            soon().until(() -> app.sandboxes().size() == 1);
        }
    }

    @Test
    @Tag("full")
    void aBuildFolderHoldsDataOnlyWhereTheRunningAppWrote() {
        String build = """
            const fs = require('fs');
            fs.mkdirSync('dist', { recursive: true });
            for (const name of ['dist/index.html', 'dist/orders.txt', 'site.css']) fs.appendFileSync(name, '%s');""";
        try (App app = Stack.shared().newApp("built")) {
            assertReady(app.build(Shop.version("One", build.formatted(1))));
            app.inSandbox("printf entered >>dist/orders.txt");
            assertReady(app.build(Shop.version("Two", build.formatted(2))));
            assertThat(app.build(Shop.version("Bad", build.formatted(3) + "nothing();"))
                            .path("status")
                            .asString())
                    .isEqualTo("rolled_back");

            call(app, "stop");

            assertThat(savedPaths(app, "")).containsExactly("dist/orders.txt", "shop.db", "shop.db-wal");
            assertThat(app.call("GET", "/data/dist/orders.txt", null).text()).isEqualTo("1entered22");
        }
    }

    @Test
    @Tag("full")
    void aSandboxThatIsLostComesBackWithTheLastSaveAndSaysWhen() {
        Stack stack = Stack.shared();
        try (App app = openShop(stack)) {
            app.inSandbox("touch after-the-order");
            awaitSaved(app, "", "after-the-order");
            String savedAt = app.get("/data").path("savedAt").asString();

            stack.bean(E2bClient.class).kill(Life.sandboxId(app));

            assertThat(orders(app)).isEqualTo("first");
            assertThat(stack.store()
                            .events()
                            .after(app.stored().id(), 0, null, Event.Type.NOTICE, 10)
                            .toString())
                    .contains("saved at " + savedAt);
        }
    }

    @Test
    @Tag("full")
    void visitorsWhoCrashTheServerCostNoData() {
        try (App app = openShop(Stack.shared())) {
            for (int crash = 1; crash <= 5; crash++) {
                int before = crash - 1;
                Reply.to(new Request.Builder().url(app.previewUrl() + "/crash").post(RequestBody.EMPTY));
                soon().until(() ->
                        app.notices().size() > before && app.visit("/orders").status() == 200);
            }
            assertThat(app.notices()).containsOnly("SERVER_CRASHED");
            assertThat(orders(app)).isEqualTo("first");
        }
    }

    @Test
    @Tag("full")
    void aSmallChangeToALargeFileStoresLittleAndOldSavesGo() {
        Stack stack = Stack.shared();
        try (App app = openShop(stack)) {
            app.inSandbox("head -c 6000000 /dev/urandom | base64 >big.json");
            call(app, "pause");
            long whole = storedBytes(app);
            assertThat(whole).isGreaterThan(8_000_000);
            for (int save = 0; save < 6; save++) {
                call(app, "resume");
                app.inSandbox("sed -i '5000i a new row' big.json");
                call(app, "pause");
            }
            assertThat(storedBytes(app) - whole).isLessThan(1 << 20);
            assertThat(app.get("/data").path("saves").size()).isBetween(3, 4);

            call(app, "resume");
            String hash = app.inSandbox("sha256sum big.json").stdout();
            assertThat(hash)
                    .startsWith(Hashes.sha256(
                            app.call("GET", "/data/big.json", null).body()));
            call(app, "stop");
            call(app, "resume");
            assertThat(app.inSandbox("sha256sum big.json").stdout()).isEqualTo(hash);
        }
    }

    @Test
    @Tag("full")
    void dataPastTheLimitKeepsItsSandboxAndTheRestIsStillProtected() {
        try (App app = openShop(Stack.shared())) {
            app.inSandbox("truncate -s 600M video.mp4");

            JsonNode failed = app.build(Shop.failedMigration());
            assertThat(warning(failed, "DATA_NOT_SAVED")).contains("video.mp4");
            assertThat(orders(app)).isEqualTo("first");
            assertError(app.build(Sources.with(Shop.version("Two"), "video.mp4", "")), "rolled_back", "DATA_NOT_SAVED");

            assertThat(call(app, "stop")).isEqualTo("paused");
            assertThat(app.project().at("/lastError/message").asString()).contains("video.mp4", "512 MiB");
            assertThat(app.notices()).contains("DATA_NOT_SAVED");
            call(app, "resume");
            assertThat(app.inSandbox("stat -c %s video.mp4; rm video.mp4").stdout())
                    .isEqualTo("629145600\n");
            assertThat(call(app, "stop")).isEqualTo("stopped");
        }
    }

    @Test
    @Tag("full")
    void aNewTemplateGetsWhatVisitorsEnteredUpToTheSwitch() {
        try (App app = openShop(Stack.shared())) {
            String sandbox = Life.sandboxId(app);
            assertReady(app.call("PATCH", "", Map.of("template", "base")).json().path("build"));
            assertThat(Life.sandboxId(app)).isNotEqualTo(sandbox);
            assertThat(orders(app)).isEqualTo("first");
        }
    }

    @Test
    @Tag("full")
    void theCommandAndTheToolsReadAndResetItAndACopyLacksIt(@TempDir Path folder) throws Exception {
        Stack stack = Stack.shared();
        Map<String, String> env = Map.of(
                "PAWL_API_URL",
                stack.dev().info().apiUrl(),
                "PAWL_API_KEY",
                stack.dev().info().apiKey());
        try (App app = openShop(stack);
                App copy = stack.newApp("copy")) {
            app.inSandbox("mkdir 'my notes'; echo milk >'my notes/a#1.txt'");
            call(app, "stop");

            try (Cli cli = new Cli(env, "data", app.name(), "--into", folder.toString())) {
                assertThat(cli.exits(0).out()).contains("shop.db-wal");
            }
            assertThat(folder.resolve("my notes/a#1.txt")).hasContent("milk");
            assertThat(app.call("POST", "/tools/read_data", Map.of("path", "my notes/a#1.txt"))
                            .json()
                            .path("text")
                            .asString())
                    .isEqualTo("milk\n");
            try (Cli cli = new Cli(
                    env,
                    "data",
                    app.name(),
                    "--restore",
                    app.get("/data").path("save").asString())) {
                assertThat(cli.exits(0).out()).contains("running");
            }
            copy.call("POST", "/imports", Map.of("project", app.name())).json();
            assertThat(orders(copy)).isEmpty();

            app.call("POST", "/tools/reset_data", Map.of()).json();
            assertThat(storedBytes(app)).isZero();
            assertThat(orders(app)).isEmpty();
        }
    }

    private static long storedBytes(App app) {
        return Stack.shared()
                .store()
                .database()
                .find(
                        long.class,
                        "select coalesce(sum(length(content)), 0) from data_chunks where project = ?",
                        app.stored().id())
                .orElseThrow();
    }
}
