package dev.pawl.e2b.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import okhttp3.HttpUrl;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class E2bConfigTest {
    @Test
    void defaultsAreThoseOfTheOfficialSdks() {
        E2bConfig config = E2bConfig.fromEnvironment(Map.of("E2B_API_KEY", "e2b_1\r\n", "E2B_API_URL", " "));

        assertThat(config).isEqualTo(new E2bConfig("e2b_1", "e2b.app", HttpUrl.get("https://api.e2b.app"), null, null));
        assertThat(config.toString()).doesNotContain("e2b_1");
    }

    @ParameterizedTest
    @CsvSource({
        "E2B_API_KEY,''",
        "E2B_API_KEY,sécret",
        "E2B_DOMAIN,https://sécret.test",
        "E2B_API_URL,sécret",
        "E2B_SANDBOX_URL,sécret",
        "E2B_PROXY_URL,ftp://sécret"
    })
    void aBadValueIsNamedButNotQuoted(String name, String value) {
        Map<String, String> environment = new HashMap<>(Map.of("E2B_API_KEY", "e2b_1"));
        environment.put(name, value);

        assertThatThrownBy(() -> E2bConfig.fromEnvironment(environment))
                .hasMessageStartingWith(name)
                .hasMessageNotContaining("sécret");
    }

    @Test
    void withNoProxyUrlAPortHasItsOwnHost() {
        try (E2bClient client =
                new E2bClient(E2bConfig.fromEnvironment(Map.of("E2B_API_KEY", "e2b_1", "E2B_DOMAIN", "other.test")))) {
            Sandbox sandbox = client.sandbox(ScriptedE2b.REF);
            Endpoint endpoint = sandbox.endpoint(3000);

            assertThat(endpoint)
                    .isEqualTo(new Endpoint(
                            URI.create("https://3000-abc1.sandboxes.test/"),
                            "3000-abc1.sandboxes.test",
                            Map.of("e2b-traffic-access-token", "traffic-secret")));
            assertThat("" + sandbox + sandbox.ref() + endpoint + Command.of("env", "secret"))
                    .doesNotContain("secret");
        }
    }
}
