package dev.pawl.e2b.local.jail;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pawl.e2b.local.HostProcesses;
import dev.pawl.e2b.local.OwnServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class JailedProcessTest {
    private static final Duration SHORT = Duration.ofMillis(1100);

    @TempDir
    Path folder;

    @Test
    void aBootThatHangsEndsWithTheLastLinesOfItsLog() throws IOException {
        JailedProcess process = boot("seq 100000 >&2; exec sleep 600");
        List<ProcessHandle> processes = onceItSleeps(process);

        assertThatThrownBy(() -> process.awaitReady(SHORT))
                .hasMessageStartingWith("The sandbox did not start within 1 s.\n  99981\n")
                .hasMessageEndingWith("\n  100000");
        assertThat(processes).noneMatch(HostProcesses::running);
    }

    @Test
    void workThatHangsIsStopped() throws IOException {
        JailedProcess process = boot("echo stuck >&2; exec sleep 600");
        List<ProcessHandle> processes = onceItSleeps(process);

        assertThatThrownBy(() -> process.awaitSuccess("Copying", SHORT))
                .hasMessage("Copying took more than 1 s.\n  stuck");
        assertThat(processes).noneMatch(HostProcesses::running);
    }

    @Test
    void workThatFailsGivesItsStatus() throws IOException {
        JailedProcess process = boot("echo 'disk full' >&2; exit 3");

        assertThatThrownBy(() -> process.awaitSuccess("Copying", Duration.ofSeconds(30)))
                .hasMessage("Copying failed with status 3.\n  disk full");
    }

    /** Boots a real sandbox, with a script in Node's place. */
    private JailedProcess boot(String script) throws IOException {
        Path tools = Files.createDirectories(folder.resolve("tools"));
        OwnServers.writeProgram(tools.resolve("node"), script);
        Path sandbox = Files.createDirectories(folder.resolve("sandbox"));
        return new Jail(new Image(folder.resolve("image"), List.of(tools)))
                .boot(sandbox, new Disk(sandbox.resolve("disk"), null), true);
    }

    private static List<ProcessHandle> onceItSleeps(JailedProcess process) {
        await().atMost(Duration.ofSeconds(30))
                .until(() -> !HostProcesses.withArgument("600").isEmpty());
        return ProcessHandle.of(process.pid()).orElseThrow().descendants().toList();
    }
}
