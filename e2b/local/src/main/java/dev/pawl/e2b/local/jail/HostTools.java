package dev.pawl.e2b.local.jail;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the host's programs, and the settings that a sandbox needs to reach the npm registry. */
public final class HostTools {
    private static final int NODE_SECONDS = 60;
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");
    private static final Pattern REGISTRY = Pattern.compile("^\\s*registry\\s*=\\s*\"?([^\"\\s]+)", Pattern.MULTILINE);
    private static final Pattern USABLE_RESOLVER_LINE =
            Pattern.compile("(nameserver\\s+(?!127\\.|::1\\b)|options\\s|search\\s).*");

    private HostTools() {}

    public static Path require(String program, String aptPackage) {
        return Stream.of((requireNonNullElse(System.getenv("PATH"), "") + ":/usr/sbin:/sbin").split(File.pathSeparator))
                .map(folder -> Path.of(folder, program).toAbsolutePath())
                .filter(file -> Files.isExecutable(file) && Files.isRegularFile(file))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "Local sandboxes need " + program + ". Install it with: sudo apt-get install " + aptPackage));
    }

    /** Asks Node where it is, since what is on PATH may be a version manager's shim. */
    public static Path node() throws IOException {
        Path command = require("node", "nodejs");
        Process node = new ProcessBuilder(command.toString(), "-p", "process.execPath").start();
        node.getOutputStream().close();
        node.onExit().completeOnTimeout(node, NODE_SECONDS, TimeUnit.SECONDS).join();
        if (node.isAlive()) {
            node.descendants().forEach(ProcessHandle::destroyForcibly);
            node.destroyForcibly();
            throw new IllegalStateException(command + " did not answer within " + NODE_SECONDS + " s.");
        }
        if (node.exitValue() != 0) {
            throw new IllegalStateException(command + " does not run: " + written(node.getErrorStream()));
        }
        return Path.of(written(node.getInputStream()));
    }

    /** Does not wait for the stream's end, which a child of the program could hold up. */
    private static String written(InputStream output) throws IOException {
        try (output) {
            return new String(output.readNBytes(output.available()), UTF_8).strip();
        }
    }

    /** A PEM file can also hold private keys, which must stay outside. */
    public static String certificatesIn(Path file) throws IOException {
        return CERTIFICATE
                .matcher(read(file))
                .results()
                .map(match -> match.group() + "\n")
                .collect(Collectors.joining());
    }

    /** A sandbox cannot reach a resolver on the host's loopback, so it gets the ones behind systemd's. */
    static String resolverSettings() throws IOException {
        String both = read(Path.of("/etc/resolv.conf")) + "\n" + read(Path.of("/run/systemd/resolve/resolv.conf"));
        return both.lines()
                .filter(USABLE_RESOLVER_LINE.asMatchPredicate())
                .distinct()
                .collect(Collectors.joining("\n", "", "\n"));
    }

    static Optional<String> npmRegistry() throws IOException {
        Matcher configured = REGISTRY.matcher(read(Path.of(System.getProperty("user.home"), ".npmrc")));
        return Stream.of(
                        System.getenv("npm_config_registry"),
                        System.getenv("NPM_CONFIG_REGISTRY"),
                        configured.find() ? configured.group(1) : null)
                .filter(Objects::nonNull)
                .findFirst()
                .map(HostTools::withoutCredentials);
    }

    public static String withoutCredentials(String url) {
        return url.replaceFirst("//.*@", "//").replaceFirst("[?#].*", "");
    }

    private static String read(Path file) throws IOException {
        return Files.isReadable(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
    }
}
