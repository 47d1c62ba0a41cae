package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

@Timeout(120)
class RestartTest {
    @TempDir
    Path folder;

    private final List<Process> servers = new ArrayList<>();

    @AfterEach
    void stopServers() {
        servers.forEach(server -> server.destroyForcibly().onExit().join());
    }

    @Test
    void closeEndsEveryProcessAndKeepsWhatWasSaved() {
        LocalE2bConfig config = LocalE2bConfig.in(folder);
        Scene scene;
        List<ProcessHandle> processes;
        try (LocalE2b server = LocalE2b.start(config)) {
            scene = Scene.setUp(Api.of(server));
            processes = ProcessHandle.current().descendants().toList();
            assertThatThrownBy(() -> LocalE2b.start(config)).hasMessageContaining("Another server is using");
        }

        assertThat(processes).hasSizeGreaterThan(10).noneMatch(HostProcesses::running);
        try (LocalE2b server = LocalE2b.start(config)) {
            scene.assertSurvivedIn(Api.of(server));
        }
    }

    @Test
    void soDoesSigkill() throws IOException {
        killAndRestart(List.of(), System.getProperty("java.class.path"), System.getenv("PATH"));
    }

    @Test
    void soDoesSigkillForAnOrdinaryUser() throws IOException {
        assumeTrue(Files.getAttribute(folder, "unix:uid").equals(0), "The other tests already run as an ordinary user");
        String script = "mkdir jars; for each; do cp -r \"$each\" jars; done; chown -R 65534:65534 .";
        List<String> copy = new ArrayList<>(List.of("sh", "-c", script, "sh"));
        copy.addAll(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
        new ProcessBuilder(copy).directory(folder.toFile()).start().onExit().join();

        killAndRestart(
                List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"),
                "jars/classes:jars/*",
                installNode("node"));
    }

    @Test
    void nodeAndToolsCanLiveInAPrivateFolder() throws IOException {
        Path tools = Files.createDirectories(folder.resolve("my tools/bin"));
        writeProgram(tools.resolve("greet"), "echo hello");
        Process server = launch(
                List.of(),
                System.getProperty("java.class.path"),
                installNode("my node"),
                "--tools",
                tools.getParent().toString());

        assertThat(apiOf(server).create().run("greet; node -p process.execPath; test ! -w $(command -v greet)"))
                .isEqualTo("hello\n/opt/node/bin/node");
    }

    @Test
    void aFailedProbeRefusesToStartAndNamesTheFix() throws IOException {
        Path tools = Files.createDirectories(folder.resolve("tools"));
        writeProgram(tools.resolve("node"), "echo 'cannot run here' >&2");

        assertThatThrownBy(() -> LocalE2b.start(
                        LocalE2bConfig.in(folder.resolve("state")).withToolFolders(List.of(tools))))
                .hasMessageContainingAll("cannot isolate", "cannot run here", "sysctl");
        LocalE2b.start(LocalE2bConfig.in(folder.resolve("state"))).close();
    }

    private void killAndRestart(List<String> asUser, String classPath, String path) throws IOException {
        Process first = launch(asUser, classPath, path);
        Scene scene = Scene.setUp(apiOf(first));
        List<ProcessHandle> processes = first.descendants().toList();

        // By its handle: Process.destroyForcibly would also close its pipes.
        first.toHandle().destroyForcibly();

        await().untilAsserted(() -> assertThat(processes).hasSizeGreaterThan(10).noneMatch(HostProcesses::running));
        first.onExit().join();
        scene.assertSurvivedIn(apiOf(launch(asUser, classPath, path)));
    }

    private Process launch(List<String> asUser, String classPath, String path, String... options) throws IOException {
        List<String> command = new ArrayList<>(asUser);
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

    private Api apiOf(Process server) throws IOException {
        String line = server.inputReader().readLine();
        assertThat(line).as(Files.readString(folder.resolve("errors"))).isNotNull();
        JsonNode address = Json.MAPPER.readTree(line);
        return new Api(address.path("url").asString(), address.path("apiKey").asString());
    }

    /** Returns a PATH that leads to a copy of Node. */
    private String installNode(String prefix) throws IOException {
        Path bin = Files.createDirectories(folder.resolve(prefix).resolve("bin"));
        Files.copy(HostTools.node(), bin.resolve("node"));
        return bin + ":/usr/bin:/bin";
    }

    private static void writeProgram(Path file, String script) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(file, "#!/bin/sh\n" + script), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    private record Scene(Box paused, Box autoPausing, String snapshot) {
        static Scene setUp(Api api) {
            Box plain = api.create();
            plain.run("echo layer > base; touch locked; chmod 0 locked");
            String snapshot = plain.snapshot("{}");
            Box paused = api.createFrom(snapshot);
            Box autoPausing = api.create("'autoPause':true,'envVars':{'WORD':'kept'}");
            for (Box box : List.of(plain, paused, autoPausing)) {
                box.run("echo own > file");
                box.runInBackground("sleep 600");
            }
            paused.pause();
            return new Scene(paused, autoPausing, snapshot);
        }

        void assertSurvivedIn(Api api) {
            assertThat(api.get("/v2/sandboxes").json().findValuesAsString("state"))
                    .containsExactly("paused", "paused");
            Box first = new Box(api, paused.id(), paused.token());
            Box second = new Box(api, autoPausing.id(), autoPausing.token());
            assertThat(List.of(first.connect().status(), second.connect().status()))
                    .containsOnly(201);
            assertThat(first.run("cat base file")).isEqualTo("layer\nown");
            assertThat(second.run("cat file; echo $WORD")).isEqualTo("own\nkept");
            assertThat(api.createFrom(first.snapshot("{}")).run("cat base file"))
                    .isEqualTo("layer\nown");
            assertThat(api.createFrom(snapshot).run("ls")).isEqualTo("base\nlocked");
        }
    }
}
