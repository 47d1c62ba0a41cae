package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pawl.e2b.local.jail.HostTools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** For tests that run servers as processes, some of them on a machine that is set up otherwise. */
public abstract class OwnServers {
    static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    Path folder;

    private final List<Process> servers = new ArrayList<>();

    @AfterEach
    void stopServers() {
        servers.forEach(server -> server.destroyForcibly().onExit().join());
    }

    static void assumeRoot() throws IOException {
        assumeTrue(Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0), "Only root can set a machine up");
    }

    /** A wrapper that first runs a script in a mount namespace of its own. */
    List<String> after(String script) throws IOException {
        assumeRoot();
        return List.of("unshare", "--mount", "sh", "-ec", script + "; exec \"$@\"", "sh");
    }

    /** A script that replaces /dev with one that has no tun node. */
    static String withoutTun() {
        return "mkdir -p dev; mount -t tmpfs -o mode=755 dev dev;"
                + " cp -Rp /dev/full /dev/null /dev/random /dev/tty /dev/urandom /dev/zero dev; mount --bind dev /dev";
    }

    static String withTun(String mode) {
        return withoutTun() + "; mkdir -m 755 /dev/net; mknod -m " + mode + " /dev/net/tun c 10 200";
    }

    List<String> asNobodyAfter(String script) throws IOException {
        return Stream.concat(
                        after(script).stream(),
                        Stream.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"))
                .toList();
    }

    /** Gives the folder to nobody, and returns a class path that nobody can read. */
    String classPathForNobody() throws IOException {
        String script = "mkdir jars; for each; do cp -r \"$each\" jars; done; chown -R 65534:65534 .";
        List<String> copy = new ArrayList<>(List.of("sh", "-c", script, "sh"));
        copy.addAll(List.of(CLASS_PATH.split(File.pathSeparator)));
        new ProcessBuilder(copy).directory(folder.toFile()).start().onExit().join();
        return "jars/classes:jars/*";
    }

    Process launch(List<String> wrapper, String classPath, String path, String... options) throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        command.addAll(List.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                LocalE2bMain.class.getName(),
                "my state"));
        command.addAll(List.of(options));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(folder.resolve("errors").toFile());
        builder.environment().put("PATH", path);
        Process server = builder.start();
        servers.add(server);
        return server;
    }

    Api apiOf(Process server) throws IOException {
        String line = server.inputReader().readLine();
        assertThat(line).as(Files.readString(folder.resolve("errors"))).isNotNull();
        JsonNode address = Json.MAPPER.readTree(line);
        return new Api(address.path("url").asString(), address.path("apiKey").asString());
    }

    /** Returns a PATH that leads to a copy of Node. */
    String installNode(String prefix) throws IOException {
        Path bin = Files.createDirectories(folder.resolve(prefix).resolve("bin"));
        Files.copy(HostTools.node(), bin.resolve("node"));
        return bin + ":/usr/bin:/bin";
    }

    public static void writeProgram(Path file, String script) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(file, "#!/bin/sh\n" + script), PosixFilePermissions.fromString("rwxr-xr-x"));
    }
}
