package dev.pawl.core.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pawl.core.Resources;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The script runs outside a local sandbox here, since that takes all privileges away by itself. */
class NoRootTest {
    @ParameterizedTest
    @ValueSource(strings = {"job install key", "job server", "ask 1 request follow"})
    void theAppsCodeCanGainNoPrivileges(String call, @TempDir Path home) throws Exception {
        assumeTrue(Files.readString(Path.of("/proc/self/status")).contains("NoNewPrivs:\t0"));
        Path state = Files.createDirectory(home.resolve(".pawl"));
        Files.createDirectory(home.resolve("project"));
        Path script = Files.write(state.resolve("pawl.sh"), Resources.read(SandboxHandle.class, "pawl.sh"));
        for (Map.Entry<String, String> file : Map.of(
                        "booted", script + "\n",
                        "env", "",
                        "request", "{}",
                        "install.sh", "cat /proc/self/status",
                        "server.sh", "cat /proc/self/status",
                        "sidecar.mjs",
                                "import fs from 'node:fs'; console.log(fs.readFileSync('/proc/self/status', 'utf8'));")
                .entrySet()) {
            Files.writeString(state.resolve(file.getKey()), file.getValue());
        }

        Process run = new ProcessBuilder("bash", "-c", "bash \"$0\" " + call, script.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(run.inputReader().lines()).contains("NoNewPrivs:\t1");
        assertThat(run.waitFor()).isZero();
    }
}
