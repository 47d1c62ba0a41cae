package dev.pawl.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** This API has no worker, so nothing is ever sent. */
class WebhooksTest {
    private final Api api = Api.shared();
    private final String key = Hashes.randomToken();

    @BeforeEach
    void addTenant() {
        api.store().tenants().addKey("t" + key, key);
    }

    private Api.Reply call(String method, String path, String body) {
        return api.call(method, "/v1/webhooks" + path, body, "Authorization", "Bearer " + key);
    }

    private String create() {
        return "/" + call("POST", "", "{\"url\": \"https://receiver.test\"}").at("/webhook/id");
    }

    @Test
    void theSecretIsShownOnceAndAChangeKeepsWhatItLeavesOut() {
        Api.Reply created =
                call("POST", "", "{\"url\": \" https://receiver.test/é\\n\", \"events\": [\"build.ready\"]}");
        String webhook = "/" + created.at("/webhook/id");
        assertThat(created.status()).isEqualTo(201);
        assertThat(created.at("/secret")).startsWith("whsec_");

        Api.Reply changed = call("PATCH", webhook, "{\"description\": \"Café\"}");
        assertThat(changed.at("/url")).isEqualTo("https://receiver.test/%C3%A9");
        assertThat(changed.at("/events")).isEqualTo("[\"build.ready\"]");
        assertThat(call("GET", "", "").text()).contains("Café").doesNotContain("whsec_");
        assertThat(call("POST", webhook + "/rotate", "").at("/secret")).isNotEqualTo(created.at("/secret"));

        assertThat(call("DELETE", webhook, "").status()).isEqualTo(204);
        call("GET", webhook, "").isProblem(404, "WEBHOOK_NOT_FOUND", "no such webhook");
    }

    @Test
    void deliveriesComeInPages() {
        String webhook = create();
        assertThat(call("POST", webhook + "/test", "").status()).isEqualTo(202);
        call("POST", webhook + "/test", "");

        Api.Reply first = call("GET", webhook + "/deliveries?limit=1", "");
        Api.Reply second = call("GET", webhook + "/deliveries?before=" + first.at("/next"), "");
        assertThat(first.at("/deliveries/0/payload/type")).isEqualTo("webhook.test");
        assertThat(second.json().path("deliveries")).hasSize(1);
        assertThat(second.at("/deliveries/0/id")).isLessThan(first.at("/deliveries/0/id"));
        call("POST", webhook + "/deliveries/msg_0/resend", "").isProblem(404, "DELIVERY_NOT_FOUND", "no such delivery");
    }

    @ParameterizedTest
    @CsvSource({
        "GET,''",
        "PATCH,''",
        "DELETE,''",
        "POST,/rotate",
        "POST,/test",
        "GET,/deliveries",
        "POST,/deliveries/msg_0/resend"
    })
    void anotherTenantFindsNothing(String method, String path) {
        api.call(method, "/v1/webhooks" + create() + path, "{}").isProblem(404, "WEBHOOK_NOT_FOUND", "no such webhook");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                      | url is missing
            {"url": "receiver.test/hooks"}                          | https or http
            {"url": "https://me:pw@receiver.test"}                  | no user or password
            {"url": "http://localhost:PORT"}                        | pawl.webhooks.allowed-networks
            {"url": "http://[::ffff:127.0.0.1]:PORT"}               | private address
            {"url": "https://receiver.test", "events": ["ready"]}   | build.rolled_back
            """)
    void aBadWebhookIsRefusedWithItsCause(String body, String detail) {
        call("POST", "", body.replace("PORT", "" + api.port())).isProblem(400, "INVALID_WEBHOOK", detail);
        assertThat(call("GET", "", "").at("/webhooks")).isEqualTo("[]");
    }
}
