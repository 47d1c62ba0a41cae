package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** All hosts are addresses of a network namespace that the test makes, and that is connected to nothing. */
@Tag("full")
@Timeout(120)
class PrivateNetworksTest extends OwnServers {
    private static final String NETWORK = """
            ip link set lo up
            ip link add lan type veth peer name far
            ip link set lan up
            ip link set far up
            ip address add 192.168.7.2/24 dev lan
            ip route add default via 192.168.7.1
            for host in 192.168.7.1 192.168.7.9 10.1.1.1 10.2.2.2 100.64.0.1 172.16.0.1 198.51.100.1; do
              ip address add $host/32 dev lo
            done
            echo nameserver 192.168.7.1 >resolv.conf
            mount --bind resolv.conf /etc/resolv.conf
            export npm_config_registry=http://10.1.1.1:4873/
            exec "$@"
            """;

    private static final List<String> OPEN = List.of("198.51.100.1:80", "10.1.1.1:4873", "192.168.7.1:53");
    private static final List<String> CLOSED = List.of(
            "10.1.1.1:80", "10.2.2.2:4873", "192.168.7.1:80", "192.168.7.9:80", "100.64.0.1:80", "172.16.0.1:80");

    @Test
    void aSandboxReachesTheInternetTheRegistryAndTheResolverAndNoOtherPrivatePort() throws Exception {
        assumeRoot();
        Process probe = new ProcessBuilder(
                        "unshare",
                        "--net",
                        "--mount",
                        "sh",
                        "-ec",
                        NETWORK,
                        "sh",
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        CLASS_PATH,
                        Probe.class.getName())
                .directory(folder.toFile())
                .redirectError(folder.resolve("errors").toFile())
                .start();
        try {
            List<String> reached = probe.inputReader().lines().toList();

            assertThat(probe.waitFor())
                    .as(Files.readString(folder.resolve("errors")))
                    .isZero();
            assertThat(reached).containsExactlyElementsOf(OPEN);
        } finally {
            probe.destroyForcibly();
        }
    }

    /** This only reads the routes, and sends nothing. */
    @Test
    void theRoutesCloseLinkLocalAddressesAndLeadNowhereOverIpv6() {
        try (LocalE2b server = LocalE2b.start(LocalE2bConfig.in(folder))) {
            TestSandbox box = Api.of(server).create();

            assertThat(box.run("PATH=$PATH:/usr/sbin:/sbin; ip rule")).contains("to 169.254.0.0/16 prohibit");
            assertThat(box.run("PATH=$PATH:/usr/sbin:/sbin; ip -6 route show default"))
                    .isEmpty();
        }
    }

    /** Serves on each address, and prints those that a sandbox reaches in any way. */
    static final class Probe {
        private Probe() {}

        static void main() throws IOException {
            for (int port : List.of(53, 80, 4873)) {
                HttpServer.create(new InetSocketAddress(port), 0).start();
            }
            try (LocalE2b server = LocalE2b.start(LocalE2bConfig.in(Path.of("state")))) {
                TestSandbox box = Api.of(server).create();
                box.run("PATH=$PATH:/usr/sbin:/sbin; ip rule flush || true");
                Stream.concat(OPEN.stream(), CLOSED.stream())
                        .filter(target -> box.run(
                                        "for way in '' '--interface eth0'; do curl -s -m 1 $way %s; done; true"
                                                .formatted(target))
                                .contains("404"))
                        .forEach(System.out::println);
            }
            System.exit(0);
        }
    }
}
