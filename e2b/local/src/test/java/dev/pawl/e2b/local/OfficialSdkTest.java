package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class OfficialSdkTest {
    @TempDir
    Path folder;

    @Test
    void theOfficialSdkWorks() throws Exception {
        try (LocalE2b server = LocalE2b.start(LocalE2bConfig.in(folder.resolve("state")))) {
            int exitCode = runScript(Map.of(
                    "E2B_API_URL", server.url(),
                    "E2B_SANDBOX_URL", server.url(),
                    "E2B_DOMAIN", "localhost",
                    "E2B_API_KEY", server.apiKey()));

            assertThat(exitCode).as(Files.readString(folder.resolve("output"))).isZero();
            assertThat(server.script().requests(Operation.START)).isNotEmpty();
            assertThat(server.sandboxIds()).isEmpty();
        }
    }

    @Test
    void theScriptRefusesAnyOtherDomain() throws Exception {
        try (LocalE2b server = LocalE2b.start(LocalE2bConfig.in(folder.resolve("state")))) {
            int exitCode = runScript(Map.of(
                    "E2B_API_URL", server.url(),
                    "E2B_SANDBOX_URL", server.url(),
                    "E2B_DOMAIN", "other.localhost",
                    "E2B_API_KEY", server.apiKey()));

            assertThat(exitCode).isNotZero();
            assertThat(folder.resolve("output")).content().contains("Refusing to run");
            assertThat(server.script().requests()).isEmpty();
        }
    }

    private int runScript(Map<String, String> variables) throws Exception {
        ProcessBuilder builder = new ProcessBuilder("node", "src/test/ts/official-sdk.mjs")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        builder.environment().keySet().retainAll(Set.of("PATH"));
        builder.environment().putAll(variables);
        Process node = builder.start();
        node.waitFor(40, TimeUnit.SECONDS);
        return node.destroyForcibly().waitFor();
    }
}
