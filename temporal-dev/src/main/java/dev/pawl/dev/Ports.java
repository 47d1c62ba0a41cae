package dev.pawl.dev;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Where each part listens. A part keeps the port of the last run where it can, so that its links stay good. */
record Ports(int api, int gateway, int temporal, int temporalUi, int e2b) {
    static final String LOOPBACK = "127.0.0.1";
    static final Ports NONE = new Ports(0, 0, 0, 0, 0);

    // Below the range from which outgoing connections take theirs, so a port stays free until its part binds it.
    private static final int FIRST_FREE = 20_000;
    private static final int LAST_FREE = 32_000;

    /**
     * Chooses the ports of a run.
     *
     * @param apiPort must be free; 0 takes free ports for all parts, in place of the usual ones
     */
    static Ports choose(int apiPort, Ports last) {
        if (apiPort != 0 && !isFree(apiPort)) {
            throw new StartException("Port " + apiPort + " is in use, or not open to this user."
                    + " Choose another with --port N, or let --port 0 choose.");
        }
        Ports usual = apiPort == 0 ? NONE : new Ports(apiPort, apiPort + 1, 7233, 8233, 0);
        Set<Integer> taken = new HashSet<>(Set.of(apiPort));
        int gateway = take(taken, last.gateway, usual.gateway);
        return new Ports(
                apiPort == 0 ? take(taken, last.api) : apiPort,
                gateway,
                take(taken, last.temporal, usual.temporal),
                take(taken, last.temporalUi, usual.temporalUi),
                take(taken, last.e2b));
    }

    static String url(int port) {
        return "http://" + LOOPBACK + ":" + port;
    }

    private static int take(Set<Integer> taken, int... preferred) {
        return IntStream.concat(
                        IntStream.of(preferred), ThreadLocalRandom.current().ints(100, FIRST_FREE, LAST_FREE))
                .filter(port -> port != 0 && isFree(port) && taken.add(port))
                .findFirst()
                .orElseThrow(() -> new StartException("No port on " + LOOPBACK + " is free."));
    }

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException | IllegalArgumentException unusable) {
            return false;
        }
    }
}
