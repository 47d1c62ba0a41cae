package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.e2b.local.jail.HostTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Starts a server on hosts that lack something. Each is a private namespace, so this machine stays as it is. */
@Timeout(120)
class HostSetupTest extends OwnServers {
    private static final String PATH = System.getenv("PATH");

    @Test
    void rootNeedsNoOpenTunAndLeavesItClosed() throws IOException {
        Process server = launch(after(withTun("600")), CLASS_PATH, PATH);

        assertThat(apiOf(server).create().run("ls /dev")).contains("null").doesNotContain("net");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(seenBy(server, "dev/net/tun"))))
                .isEqualTo("rw-------");
    }

    @Test
    void rootNeedsNoTunAtAllEvenWithItsStateOnANodevFileSystem() throws IOException {
        String nodev = "mkdir 'my state'; mount -t tmpfs -o nodev state 'my state'";
        Process server = launch(after(withoutTun() + "; " + nodev), CLASS_PATH, PATH);

        assertThat(apiOf(server).create().run("head -c 5 /dev/urandom | wc -c")).isEqualTo("5");
        assertThat(seenBy(server, "dev/net")).doesNotExist();
    }

    @Test
    void anotherUserIsToldToOpenTunAndNoProcessIsLeft() throws Exception {
        List<String> wrapper = asNobodyAfter(withTun("600"));
        // A link of its own marks pasta, and the child that it leaves, in the list of all processes.
        Path pasta = Files.createSymbolicLink(folder.resolve("pasta"), HostTools.require("pasta", "passt"));
        Process server = launch(wrapper, classPathForNobody(), folder + ":" + installNode("node"));

        assertThat(server.waitFor(45, TimeUnit.SECONDS)).isTrue();
        assertThat(server.exitValue()).isOne();
        assertThat(folder.resolve("errors"))
                .content()
                .contains("ended as it started", "sudo chmod 666 /dev/net/tun")
                .doesNotContain("sysctl", "syslog");
        await().untilAsserted(() ->
                assertThat(HostProcesses.mentioning(pasta.toString())).isEmpty());
    }

    @Test
    void sandboxesRunWithNoDefaultRoute() throws IOException {
        assumeRoot();
        Process server = launch(List.of("unshare", "--net"), CLASS_PATH, PATH);

        // It prints its address only after a sandbox has booted and answered.
        assertThat(server.inputReader().readLine())
                .as(Files.readString(folder.resolve("errors")))
                .contains("apiKey");
    }

    private static Path seenBy(Process server, String path) {
        return Path.of("/proc/" + server.pid() + "/root", path);
    }
}
