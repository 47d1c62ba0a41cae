package dev.pawl.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.Test;

class PortsTest {
    private final Ports last = Ports.choose(0, Ports.NONE);

    @Test
    void freePortsOfTheLastRunAreKept() {
        assertThat(Ports.choose(0, last)).isEqualTo(last);
    }

    @Test
    void onlyATakenPortMoves() throws IOException {
        try (var other = new ServerSocket(last.temporal(), 1, InetAddress.getByName(Ports.LOOPBACK))) {
            Ports next = Ports.choose(0, last);

            assertThat(next.temporal()).isNotEqualTo(other.getLocalPort());
            assertThat(next)
                    .usingRecursiveComparison()
                    .ignoringFields("temporal")
                    .isEqualTo(last);
        }
    }

    @Test
    void noTwoPartsShareAPort() {
        Ports next = Ports.choose(last.gateway(), last);

        assertThat(next.api()).isEqualTo(last.gateway());
        assertThat(List.of(next.api(), next.gateway(), next.temporal(), next.temporalUi(), next.e2b()))
                .doesNotHaveDuplicates();
    }

    @Test
    void aBusyPortThatWasAskedForIsNamed() throws IOException {
        try (var other = new ServerSocket(0, 1, InetAddress.getByName(Ports.LOOPBACK))) {
            assertThatThrownBy(() -> Ports.choose(other.getLocalPort(), last))
                    .hasMessageStartingWith("Port " + other.getLocalPort() + " is in use");
        }
    }
}
