package dev.pawl.e2b.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
@Tag("full")
class RestartTest extends OwnServers {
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
        killAndRestart(List.of(), CLASS_PATH, System.getenv("PATH"));
    }

    @Test
    void soDoesSigkillForAnOrdinaryUser() throws IOException {
        killAndRestart(asNobodyAfter(withTun("666")), classPathForNobody(), installNode("node"));
    }

    @Test
    void nodeAndToolsCanLiveInAPrivateFolder() throws IOException {
        Path tools = Files.createDirectories(folder.resolve("my tools/bin"));
        writeProgram(tools.resolve("greet"), "echo hello");
        Process server = launch(
                List.of(),
                CLASS_PATH,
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

    private record Scene(TestSandbox paused, TestSandbox autoPausing, String snapshot) {
        static Scene setUp(Api api) {
            TestSandbox plain = api.create();
            plain.run("echo layer > base; touch locked; chmod 0 locked");
            String snapshot = plain.snapshot("{}");
            TestSandbox paused = api.createFrom(snapshot);
            TestSandbox autoPausing = api.create("'autoPause':true,'envVars':{'WORD':'kept'}");
            for (TestSandbox box : List.of(plain, paused, autoPausing)) {
                box.run("echo own > file");
                box.runInBackground("sleep 600");
            }
            paused.pause();
            return new Scene(paused, autoPausing, snapshot);
        }

        void assertSurvivedIn(Api api) {
            assertThat(api.get("/v2/sandboxes").json().findValuesAsString("state"))
                    .containsExactly("paused", "paused");
            TestSandbox first = new TestSandbox(api, paused.id(), paused.token());
            TestSandbox second = new TestSandbox(api, autoPausing.id(), autoPausing.token());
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
