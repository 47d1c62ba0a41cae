package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.protobuf.util.Durations;
import dev.pawl.api.ApiConfiguration;
import dev.pawl.api.gateway.Gateway;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.runtime.restore.Restores;
import dev.pawl.store.Store;
import dev.pawl.store.ThrowawayPostgres;
import dev.pawl.store.tenant.Withdrawal;
import dev.pawl.store.upkeep.Pairing;
import io.temporal.api.workflowservice.v1.RegisterNamespaceRequest;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import tools.jackson.databind.JsonNode;

/** What was withdrawn after a backup stays so when the backup is restored. */
@Tag("full")
@Timeout(240)
class WithdrawalsTest {
    @TempDir
    Path backups;

    @Test
    void eachKindOutlivesARestoreAndThenASecondOfTheSameBackup() throws Exception {
        Path backup = backups.resolve("pawl.db");
        try (Stack stack = Stack.start(Map.of("pawl.webhooks.allowed-networks", "127.0.0.1/32"))) {
            JsonNode revoked = newKey(stack);
            JsonNode revokedLater = newKey(stack);
            App deleted = stored(stack, "deleted");
            App replaced = stored(stack, "replaced");
            Map<String, ?> service = Map.of("name", "tools", "command", "true", "port", 6060, "sandbox", "preview");
            Reply.to(replaced.request("PATCH", "", Map.of("services", List.of(service))))
                    .json();
            String oldUrl = replaced.previewUrl();
            String oldServiceUrl =
                    replaced.project().at("/settings/services/0/url").asString();
            String removed = newWebhook(stack);
            String rotated = newWebhook(stack);
            App kept = stored(stack, "kept");
            replaceUrl(kept);
            String keptUrl = kept.previewUrl();
            BackupTest.backUp(stack, backup);

            revoke(stack, revoked);
            deleted.call("DELETE", "", null);
            replaceUrl(replaced);
            replaceUrl(replaced);
            String newUrl = replaced.previewUrl();
            call(stack, "DELETE", "/webhooks/" + removed, null);
            Reply rotation = call(stack, "POST", "/webhooks/" + rotated + "/rotate", "");
            String secret = rotation.json().path("secret").asString();
            App newer = stored(stack, "newer");
            replaceUrl(newer);
            newer.call("DELETE", "", null);
            Runnable stillWithdrawn = () -> {
                assertThat(statusWith(stack.dev().info().apiUrl(), revoked)).isEqualTo(401);
                assertThat(deleted.call("GET", "", null).status()).isEqualTo(404);
                assertThat(Stream.of(oldUrl, oldServiceUrl).map(WithdrawalsTest::visit))
                        .containsOnly(404);
                assertThat(replaced.previewUrl()).isEqualTo(newUrl);
                assertThat(replaced.notices()).contains("PREVIEW_URL_REPLACED");
                assertThat(kept.previewUrl()).isEqualTo(keptUrl);
                assertThat(call(stack, "GET", "/webhooks/" + removed, null).status())
                        .isEqualTo(404);
                assertThat(stack.store()
                                .webhooks()
                                .byId(rotated)
                                .orElseThrow()
                                .secrets()
                                .current())
                        .isEqualTo(secret);
            };
            awaitCopied(stack.store());
            assertThat(record(stack))
                    .contains(rotated)
                    .doesNotContain(
                            secret,
                            replaced.stored().previewLabel(),
                            revoked.path("key").asString());

            restore(stack, backup, "restored-1");
            stillWithdrawn.run();
            assertThat(statusWith(stack.dev().info().apiUrl(), revokedLater)).isEqualTo(200);
            revoke(stack, revokedLater);
            awaitCopied(stack.store());
            assertThat(record(stack)).as("it is carried along").contains(rotated);

            restore(stack, backup, "restored-2");
            stillWithdrawn.run();
            assertThat(statusWith(stack.dev().info().apiUrl(), revokedLater)).isEqualTo(401);
        }
    }

    @Test
    void aRestoreInPlaceThatKeepsItsNamespaceIsNoticedByItsLastWithdrawal() throws Exception {
        Path backup = backups.resolve("pawl.db");
        try (Stack stack = Stack.start(Map.of())) {
            JsonNode key = newKey(stack);
            BackupTest.backUp(stack, backup);
            revoke(stack, key);
            awaitCopied(stack.store());
            stack.bean(WorkflowClient.class)
                    .newUntypedWorkflowStub(pages(stack).findFirst().orElseThrow())
                    .terminate("By mistake");
            stack.store().transactions().run("", () -> {
                for (int more = 0; more < 200; more++) {
                    stack.store().withdrawals().add(Withdrawal.Kind.PROJECT, "gone-" + more);
                }
            });
            awaitCopied(stack.store());

            stack.dev().close();
            BackupTest.putBack(stack, backup);
            Throwable refusal = catchThrowable(() -> stack.startAgain(Map.of("pawl.restore", "")));
            assertThat(refusal)
                    .hasMessageContaining("work that it does not know of")
                    .hasMessageContaining("[default]");
            stack.startAgain(Map.of(
                    "pawl.restore",
                    refusal.getMessage().split("--pawl.restore=")[1].split(" ")[0]));

            assertThat(statusWith(stack.dev().info().apiUrl(), key)).isEqualTo(401);
        }
    }

    @Test
    void aCopyServesNothingBeforeItsRecoveryAndItsOriginalDisownsIt() throws Exception {
        String original = ThrowawayPostgres.newDatabase();
        String copy = ThrowawayPostgres.newDatabase();
        String dump = backups.resolve("pawl.dump").toString();
        try (Stack stack = Stack.start(Map.of("pawl.database.url", original))) {
            JsonNode key = newKey(stack);
            App app = stored(stack, "replaced");
            String label = app.stored().previewLabel();
            BackupTest.postgres("pg_dump", original, "--format=custom", "--file=" + dump);
            revoke(stack, key);
            replaceUrl(app);
            awaitCopied(stack.store());
            BackupTest.postgres("pg_restore", copy, "--no-owner", "--single-transaction", dump);

            try (ConfigurableApplicationContext node = startApi(stack, copy, "rehearsal")) {
                String api = "http://127.0.0.1:" + node.getEnvironment().getProperty("local.server.port");
                String oldUrl = node.getBean(Gateway.class).previewUrl(label);
                assertThat(statusWith(api, key)).isEqualTo(503);
                assertThat(visit(api + "/health")).isEqualTo(503);
                assertThat(visit(oldUrl)).isEqualTo(502);

                Restores restores = node.getBean(Restores.class);
                Pairing backedUp = restores.recovery().pairing();
                Restores.Trail trail = restores.trail(backedUp);
                assertThat(restores.pair(backedUp, restores.namespaces().awaitOwn(), trail))
                        .isTrue();

                soon().until(() -> statusWith(api, key), status -> status != 503);
                assertThat(statusWith(api, key)).isEqualTo(401);
                assertThat(visit(oldUrl)).isEqualTo(404);
                soon().untilAsserted(() -> assertThat(restores.trail(backedUp).found())
                        .as("a real restore would repeat nothing that the rehearsal deletes")
                        .extracting(Pairing.Namespace::name)
                        .containsExactly("default"));
            }
        }
    }

    /** The steps of docs/backup.md for bin/dev. */
    private static void restore(Stack stack, Path backup, String namespace) throws IOException {
        stack.dev().close();
        BackupTest.putBack(stack, backup);
        Files.writeString(stack.data("namespace"), namespace + "\n");
        stack.startAgain(Map.of());
    }

    private static ConfigurableApplicationContext startApi(Stack stack, String database, String namespace) {
        var _ = stack.bean(WorkflowClient.class)
                .getWorkflowServiceStubs()
                .blockingStub()
                .registerNamespace(RegisterNamespaceRequest.newBuilder()
                        .setNamespace(namespace)
                        .setWorkflowExecutionRetentionPeriod(Durations.fromDays(1))
                        .build());
        Stream<String> shared = Stream.of(
                        "pawl.encryption-key",
                        "pawl.api-key",
                        "TEMPORAL_ADDRESS",
                        "E2B_API_KEY",
                        "E2B_DOMAIN",
                        "E2B_API_URL",
                        "E2B_SANDBOX_URL",
                        "E2B_PROXY_URL")
                .map(name -> "--" + name + "="
                        + stack.dev().context().getEnvironment().getRequiredProperty(name));
        Stream<String> own = Stream.of(
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--pawl.gateway.port=0",
                "--pawl.management.port=0",
                "--pawl.database.url=" + database,
                "--TEMPORAL_NAMESPACE=" + namespace);
        return new SpringApplicationBuilder(ApiConfiguration.class)
                .run(Stream.concat(shared, own).toArray(String[]::new));
    }

    private static void awaitCopied(Store store) {
        soon().until(() -> store.withdrawals().uncopied(1).isEmpty());
    }

    private static Stream<String> pages(Stack stack) {
        return soon()
                .until(
                        () -> stack.bean(WorkflowClient.class)
                                .listExecutions("WorkflowType = 'WithdrawalRecord'")
                                .toList(),
                        pages -> !pages.isEmpty())
                .stream()
                .map(page -> page.getExecution().getWorkflowId());
    }

    private static String record(Stack stack) {
        return pages(stack)
                .map(id -> stack.bean(WorkflowClient.class)
                        .fetchHistory(id)
                        .getHistory()
                        .toByteString()
                        .toStringUtf8())
                .toList()
                .toString();
    }

    private static App stored(Stack stack, String name) {
        App app = stack.newApp(name);
        app.store(Map.of("index.html", name));
        return app;
    }

    private static void replaceUrl(App app) {
        app.call("POST", "/preview-url", null).json();
    }

    private static JsonNode newKey(Stack stack) {
        return call(stack, "POST", "/keys", "{}").json();
    }

    private static void revoke(Stack stack, JsonNode key) {
        assertThat(call(stack, "DELETE", "/keys/" + key.path("id").asString(), null)
                        .status())
                .isEqualTo(204);
    }

    private static String newWebhook(Stack stack) {
        String disabled = "{\"url\": \"" + stack.dev().info().apiUrl() + "\", \"enabled\": false}";
        return call(stack, "POST", "/webhooks", disabled)
                .json()
                .at("/webhook/id")
                .asString();
    }

    private static int statusWith(String api, JsonNode key) {
        return Reply.to(new Request.Builder()
                        .url(api + "/v1/projects")
                        .header("Authorization", "Bearer " + key.path("key").asString()))
                .status();
    }

    private static int visit(String url) {
        return Reply.to(new Request.Builder().url(url)).status();
    }

    private static Reply call(Stack stack, String method, String path, String body) {
        return Reply.to(new Request.Builder()
                .url(stack.dev().info().apiUrl() + "/v1" + path)
                .header("Authorization", "Bearer " + stack.dev().info().apiKey())
                .method(method, body == null ? null : RequestBody.create(body, MediaType.get("application/json"))));
    }
}
