package dev.pawl.e2b.local.jail;

import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.URI;
import java.net.URL;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a sandbox may reach even on a private network: the host's resolvers, and its npm registry. */
record OpenPorts(String resolverSettings, Optional<String> registry) {
    private static final Pattern RESOLVER =
            Pattern.compile("^nameserver\\s+(\\d+(?:\\.\\d+){3})\\b", Pattern.MULTILINE);
    private static final int LOOKUP_SECONDS = 3;

    /** Each as ADDRESS:PORT. The registry is looked up anew, since a laptop changes networks. */
    List<String> now() {
        List<String> ofRegistry = CompletableFuture.supplyAsync(
                        () -> registry.map(OpenPorts::lookUp).orElse(List.of()), Thread::startVirtualThread)
                .completeOnTimeout(List.of(), LOOKUP_SECONDS, TimeUnit.SECONDS)
                .join();
        return Stream.concat(
                        RESOLVER.matcher(resolverSettings).results().map(match -> match.group(1) + ":53"),
                        ofRegistry.stream())
                .distinct()
                .toList();
    }

    private static List<String> lookUp(String registry) {
        try {
            URL url = URI.create(registry).toURL();
            int port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
            return Stream.of(InetAddress.getAllByName(url.getHost()))
                    .filter(Inet4Address.class::isInstance)
                    .map(address -> address.getHostAddress() + ":" + port)
                    .toList();
        } catch (IOException | IllegalArgumentException _) {
            // An install will say that it cannot reach the registry.
            return List.of();
        }
    }
}
