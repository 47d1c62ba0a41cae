package dev.pawl.e2b.local.jail;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The command that gives a sandbox its private network. */
final class Pasta {
    /** IPv4 only, as at E2B. */
    private static final String OPTIONS = "-4 -I eth0 -q -f --config-net --no-map-gw -t none -u none -T none -U none";
    /**
     * pasta copies its addresses from the host's default route, and older releases exit if that has no gateway, as
     * offline or on some VPNs. With made-up addresses a sandbox still reaches what the host reaches over IPv4.
     */
    private static final String OWN_ADDRESSES = "-i lo -a 169.254.2.1 -n 24 -g 169.254.2.2 -M 9a:55:9a:55:9a:55";

    private static final Pattern IPV4_GATEWAY = Pattern.compile("^\\S+\\s+0{8}\\s+(?!0{8})(\\S+\\s+){5}0{8}\\s");

    private final String program = HostTools.require("pasta", "passt").toString();

    /** For the host's routes as they are now. What follows it runs inside. */
    List<String> command() throws IOException {
        boolean gateway =
                Files.readAllLines(Path.of("/proc/net/route")).stream().anyMatch(IPV4_GATEWAY.asPredicate());
        String options = OPTIONS + (gateway ? "" : " " + OWN_ADDRESSES) + " --";
        return Stream.concat(Stream.of(program), Stream.of(options.split(" "))).toList();
    }
}
