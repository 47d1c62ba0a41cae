package dev.pawl.dev.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.SidecarClient;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.e2b.client.Command;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.Upload;
import dev.pawl.e2b.local.LocalE2b;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import okio.ByteString;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Timeout(120)
class TemplateCommandTest {
    private static final String SIDECAR = "cat ~/.pawl/sidecar.pid";

    private final TemplateService service = new TemplateService();
    private final StringWriter output = new StringWriter();
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "E2B_API_KEY",
            TemplateService.KEY,
            "E2B_API_URL",
            service.url(),
            "E2B_DOMAIN",
            "sandbox.test",
            "PAWL_BROWSER_ARGS",
            Stack.LOCAL_NAMES_ONLY));

    TemplateCommandTest() throws IOException {}

    @AfterEach
    void stop() {
        service.close();
    }

    private void assertExit(int expected, String... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        int exitCode = TemplateCommand.commandLine(environment)
                .setOut(writer)
                .setErr(writer)
                .execute(arguments);
        assertThat(exitCode).as("%s", output).isEqualTo(expected);
    }

    @Test
    void aMissingTemplateIsBuiltFromTheDockerfileWithOnlyAKey() {
        assertExit(0, "--if-missing");

        assertThat(service.requests.getFirst().line()).isEqualTo("GET /templates/aliases/pawl:default");
        assertThat(service.request("POST /v3").json())
                .isEqualTo(JsonMapper.shared().readTree("{\"name\": \"pawl\", \"cpuCount\": 2, \"memoryMB\": 2048}"));
        JsonNode recipe = service.request("POST /v2").json();
        assertThat(recipe.path("fromImage").asString()).startsWith("node:26");
        assertThat(recipe.findValuesAsString("type")).containsExactly("RUN", "RUN", "RUN", "COPY");
        assertThat(recipe.at("/steps/0/args/0").asString()).matches("apt-get update && .* chromium .*/lists/\\*");
        assertThat(recipe.at("/steps/0/args/1").asString()).isEqualTo("root");
        TemplateService.Received upload = service.request("PUT");
        assertThat(upload.key()).isNull();
        assertThat(upload.signature()).isEqualTo("s");
        assertThat(recipe.at("/steps/3/filesHash").asString())
                .isEqualTo(ByteString.of(upload.body()).sha256().hex());
        assertThat(output.toString().lines().skip(1))
                .containsExactly("  line 0", "  line 1", "  line 2", "The template pawl is ready.");
    }

    @Test
    void aFailedBuildAndAWrongOrMissingKeyAreExplained() {
        service.ending = "'status':'error','reason':{'message':'apt-get exited with 100'}";
        assertExit(1);
        environment.put("E2B_API_KEY", "e2b_wrong");
        assertExit(1, "--if-missing");
        environment.remove("E2B_API_KEY");
        assertExit(2);

        assertThat(output.toString())
                .contains("apt-get exited with 100", "E2B refused E2B_API_KEY", "E2B_API_KEY is not set")
                .doesNotContain("is ready");
    }

    @Test
    void aTemplateThatExistsOrIsTheUsersOwnIsLeftAlone() {
        environment.put("E2B_TEMPLATE", "mine");
        assertExit(0, "--if-missing");
        assertThat(service.requests).isEmpty();

        LocalE2b e2b = Stack.shared().e2b();
        environment.putAll(Map.of("E2B_TEMPLATE", "", "E2B_API_URL", e2b.url(), "E2B_API_KEY", e2b.apiKey()));
        assertExit(0, "--if-missing");
        assertThat(output.toString()).isEmpty();
    }

    @Test
    void aDockerfileFromWindowsIsRead() {
        assertThat(Dockerfile.parse("\uFEFFfrom node:26\r\n\r\nRUN a \\\r\n  # why\r\n  && b\r\nRUN [ -e c ]\r\n"))
                .isEqualTo(new Dockerfile("node:26", List.of("a && b", "[ -e c ]")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "RUN a",
                "FROM a AS b",
                "FROM a\nCOPY b c",
                "FROM a\nRUN  --mount=type=cache b",
                "FROM a\nRUN [\"b\"]"
            })
    void whatADockerfileCannotHaveIsRefused(String text) {
        assertThatThrownBy(() -> Dockerfile.parse(text)).hasMessageContaining("must be one \"FROM image\"");
    }

    /** A local snapshot holds no processes, so the build's last steps run in the sandbox that is then set up. */
    @Test
    @Tag("full")
    void aPreviewKeepsTheTemplatesSidecarAndAWorkspaceEndsIt() {
        assertExit(0);
        JsonNode recipe = service.request("POST /v2").json();
        E2bClient e2b = Stack.shared().bean(E2bClient.class);
        Sandbox sandbox = e2b.create(NewSandbox.of("pawl", Duration.ofMinutes(2)));
        try {
            sandbox.files()
                    .upload(Upload.of("/tmp/files.tgz", service.request("PUT").body()));
            JsonNode copy = recipe.at("/steps/3/args");
            run(
                    sandbox,
                    "cd /tmp && tar -xzf files.tgz && mv " + copy.path(0).asString() + " "
                            + copy.path(1).asString());
            run(sandbox, recipe.path("startCmd").asString());
            run(sandbox, "until " + recipe.path("readyCmd").asString() + "; do sleep 0.2; done");
            String warm = run(sandbox, SIDECAR);
            assertThatThrownBy(() -> new SidecarClient(sandbox::send, "").hold(1))
                    .hasMessageContaining("401");

            SandboxHandle preview = new SandboxHandle(sandbox, Stack.LOCAL_NAMES_ONLY);
            preview.setUp();
            assertThat(preview.sidecar().hold(1)).isTrue();
            assertThat(run(sandbox, SIDECAR)).isEqualTo(warm);

            new SandboxHandle(sandbox, null).setUp();
            Life.soon().until(() -> run(sandbox, "pgrep -x chromium; pgrep -f 'sidecar[.]mjs'; true"), String::isEmpty);
            assertThat(run(sandbox, "ls ~/.pawl").lines()).doesNotContain("held");
        } finally {
            e2b.kill(sandbox.id());
        }
    }

    private static String run(Sandbox sandbox, String script) {
        CommandResult result = sandbox.commands().run(Command.shell(script), Duration.ofSeconds(60));
        assertThat(result.succeeded()).as("%s", result).isTrue();
        return result.stdout();
    }
}
