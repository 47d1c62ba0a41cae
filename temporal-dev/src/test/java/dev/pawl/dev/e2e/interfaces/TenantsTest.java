package dev.pawl.dev.e2e.interfaces;

import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.assertServes;
import static dev.pawl.dev.e2e.Life.live;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.cli.Pawl;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Tab;
import dev.pawl.store.project.Event;
import dev.pawl.store.tenant.Quotas;
import dev.pawl.store.tenant.Tenants;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;
import okhttp3.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TenantsTest extends OnShortLimits {
    private final String apiUrl = stack.dev().info().apiUrl();
    private final String operatorKey = stack.dev().info().apiKey();

    @AfterEach
    void liftTheLimit() {
        limitSandboxesTo(null);
    }

    @Test
    void aTenantAtItsLimitWaitsAndSaysWhyWhileAnotherBuilds() {
        String other =
                "Bearer " + keys(operatorKey, 0, "create", "--tenant", "other").strip();
        try (App first = stack.newApp("capped");
                App second = stack.newApp("capped")) {
            limitSandboxesTo(0);
            Map<String, ?> change = Map.of("files", App.files(Life.source("one")));
            first.submit(change);
            soon().until(() -> Life.buildNow(first, 1).toString().contains("The tenant's limit of 0 running"));
            assertStatus(
                    Reply.to(first.request("POST", "/builds", change)
                                    .header("Authorization", other)
                                    .header("Prefer", "wait=90"))
                            .json(),
                    "ready");
            assertThat(first.sandboxes()).isEmpty();
            assertThat(stack.store().vitals().read().waitingForRoom()).isPositive();
            assertThat(stack.store().events().after(first.stored().id(), 0, 1, Event.Type.STEP, 100))
                    .as("running and waiting, however many tries")
                    .hasSize(2);

            limitSandboxesTo(1);

            assertStatus(first.verdict(1), "ready");
            assertStatus(second.change(change), "ready");
            assertThat(first.state()).isEqualTo("paused");
            assertServes(first, "one");
            assertThat(second.state()).isEqualTo("paused");
            assertThat(first.notices()).containsOnlyOnce("PAUSED_TO_MAKE_ROOM", "WAITING_FOR_PLAN");
            Request.Builder others = first.request("GET", "", null).header("Authorization", other);
            assertThat(Reply.to(others).json().path("state").asString()).isEqualTo("running");
            Reply.to(others.delete());
        }
    }

    @Test
    void keysAreMadeListedAndRevokedFromTheCommandLine() {
        String first = keys(operatorKey, 0, "create", "--tenant", "acme", "--label", "back end")
                .strip();
        String id = first.split("_")[1];
        String second = keys(first, 0, "create").strip();

        keys(second, 2, "revoke", first);
        assertThat(keys(second, 0, "revoke", id)).contains(id);

        keys(first, 4, "list");
        assertThat(keys(second, 0, "list").lines()).hasSize(3).anyMatch(row -> row.matches(id + " +acme .* back end"));
        keys(second, 4, "create", "--tenant", "default");
        keys(
                operatorKey,
                4,
                "revoke",
                stack.store().tenants().authenticate(operatorKey).orElseThrow().id());
    }

    @Test
    @Tag("full")
    void aBrowserOnAnotherOriginReadsEventsWithAToken() throws IOException {
        try (App app = live(stack, "token");
                Tab tab = Tab.open(app)) {
            String events = apiUrl
                    + app.call("POST", "/tokens", null).json().path("eventsUrl").asString();

            tab.evaluate("new EventSource('" + events + "&version=1')"
                    + ".addEventListener('build', event => globalThis.verdict = event.data)");

            tab.awaitValue("globalThis.verdict", "ready");
        }
    }

    private void limitSandboxesTo(Integer limit) {
        stack.store().quotas().set(Tenants.DEFAULT, new Quotas.Quota(limit, null, null, null));
    }

    private String keys(String key, int exitCode, String... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] all = new String[arguments.length + 1];
        all[0] = "keys";
        System.arraycopy(arguments, 0, all, 1, arguments.length);
        int actual = Pawl.commandLine(Map.of("PAWL_API_URL", apiUrl, "PAWL_API_KEY", key))
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(all);
        assertThat(actual).as(err::toString).isEqualTo(exitCode);
        assertThat(err.toString()).doesNotContain("pawl_");
        return out.toString();
    }
}
