package dev.pawl.activities.recipe;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.activities.diagnosis.InstallLog;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.project.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the scripts with real installers. */
class InstallScriptTest {
    @TempDir
    Path home;

    private Path root;
    private FakeRegistry registry;

    private record Outcome(int exitCode, String log) {
        BuildError error() {
            assertThat(exitCode).as(log).isNotZero();
            return InstallLog.failure(exitCode, log);
        }

        List<Warning.Code> succeeded() {
            assertThat(exitCode).as(log).isZero();
            return InstallLog.warnings(log).stream().map(Warning::code).toList();
        }
    }

    @BeforeEach
    void publish() throws Exception {
        root = Files.createDirectory(home.resolve("project"));
        registry = new FakeRegistry();
        registry.publish("left", "1.0.0", "");
        registry.publish("left", "2.0.0", "");
        registry.publish("right", "1.0.0", "'peerDependencies':{'left':'1'}");
    }

    @AfterEach
    void stop() {
        registry.close();
    }

    @Test
    void npmSurvivesADroppedDownloadAndFollowsEditsAndRollbacks() throws Exception {
        followsEditsAndRollbacks(Project.EMPTY, "package-lock.json");
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"pnpm, pnpm-lock.yaml", "yarn, yarn.lock", "bun, bun.lock"})
    void otherInstallersFollowEditsAndRollbacks(String program, String lockfile) throws Exception {
        assertThat(run("command -v " + program).exitCode())
                .as("bin/test installs " + program)
                .isZero();
        followsEditsAndRollbacks(Project.EMPTY.with(lockfile, ""), lockfile);
    }

    private void followsEditsAndRollbacks(Project base, String lockfileName) throws Exception {
        Path lockfile = root.resolve(lockfileName);
        Project first = app(base, "'devDependencies':{'left':'1'}");
        registry.downloadsToDrop.set(1);
        assertThat(install(first).succeeded()).isEmpty();
        String firstLock = Files.readString(lockfile);
        registry.publish("left", "1.1.0", "");

        install(app(base, "'dependencies':{'left':'2'}")).succeeded();
        assertThat(installed("left")).contains("2.0.0");

        BuildError absent =
                install(app(base, "'dependencies':{'@acme/absent':'1'}")).error();
        assertThat(absent.code()).as(absent.logTail()).isEqualTo(ErrorCode.PACKAGE_NOT_FOUND);
        assertThat(absent.packageName()).isEqualTo("@acme/absent");
        assertThat(registry.requests).containsOnlyOnce("/@acme/absent");

        Files.writeString(lockfile, firstLock);
        install(first).succeeded();
        assertThat(installed("left")).contains("1.0.0");
        assertThat(run(first.recipe().startScript()).log()).contains("started 2");
    }

    @Test
    void retriesClashingPeersAndWarns() throws Exception {
        assertThat(install(app("'dependencies':{'left':'2','right':'1'}")).succeeded())
                .containsExactly(Warning.Code.LEGACY_PEER_DEPS);
    }

    @Test
    void findsAVersionNewerThanTheCache() throws Exception {
        install(app("'dependencies':{'left':'1'}")).succeeded();
        registry.publish("left", "3.0.0", "");
        install(app("'dependencies':{'left':'3'}")).succeeded();
        assertThat(installed("left")).contains("3.0.0");
    }

    @Test
    void replacesTheUnreachableMirrorOfALockfile() throws Exception {
        String lock = """
                {"lockfileVersion": 3, "packages": {"": {"dependencies": {"left": "*"}},
                "node_modules/left": {"version": "1.0.0", "resolved": "%snpm/left/-/left-1.0.0.tgz"}}}
                """.formatted(closedRegistry());
        Files.writeString(root.resolve("package-lock.json"), lock);

        assertThat(install(app("'dependencies':{'left':'*'}")).succeeded())
                .containsExactly(Warning.Code.MIRROR_REPLACED);
        assertThat(installed("left")).contains("1.0.0");
    }

    @Test
    void namesTheUnreachableRegistryOfAnNpmrcWithoutItsPassword() throws Exception {
        String url = closedRegistry();
        String npmrc = "\ufeffregistry=" + url.replace("//", "//me:hunter2@") + "\r\n";
        Outcome outcome = install(app("'dependencies':{'left':'1'}").with(".npmrc", npmrc));

        assertThat(outcome.error().code()).isEqualTo(ErrorCode.MIRROR_UNREACHABLE);
        assertThat(outcome.error().message()).contains(url);
        assertThat(outcome.log()).doesNotContain("hunter2");
    }

    @Test
    void keepsTheExitCodeOfAKilledInstallAndDiscardsItsTree() throws Exception {
        String command = "[ -e killed ] || { mkdir node_modules; touch killed node_modules/half; kill -9 $$; }";
        String script = Recipes.detect(app(""), new Settings(Map.of(), command, null, null, List.of(), null))
                .install()
                .script();

        Outcome killed = run(script);
        assertThat(killed.exitCode()).isEqualTo(137);
        assertThat(killed.error().code()).isEqualTo(ErrorCode.OUT_OF_MEMORY);
        run(script).succeeded();
        assertThat(root.resolve("node_modules/half")).doesNotExist();
    }

    @Test
    void takesTheByteOrderMarkOffTheManifest() throws Exception {
        Files.writeString(root.resolve("package.json"), "\ufeff{\"name\":\"é\"}\r\n");
        Settings settings = new Settings(Map.of(), null, "cat package.json", null, List.of(), null);
        assertThat(run(Recipes.detect(Project.EMPTY, settings).startScript()).log())
                .isEqualTo("{\"name\":\"é\"}\r\n");
    }

    private static Project app(String fields) {
        return app(Project.EMPTY, fields);
    }

    private static Project app(Project base, String fields) {
        return base.withManifest(
                "package.json",
                "'scripts':{'dev':'printf started\\\\ %s $((1+1))'}" + (fields.isEmpty() ? "" : "," + fields));
    }

    private static String closedRegistry() throws IOException {
        try (FakeRegistry closed = new FakeRegistry()) {
            return closed.url();
        }
    }

    private String installed(String name) throws IOException {
        return Files.readString(root.resolve("node_modules/" + name + "/package.json"));
    }

    private Outcome install(Project project) throws Exception {
        var install = project.recipe().install();
        for (var file : project.files().entrySet()) {
            if (!file.getKey().equals(install.lockfile())) {
                Files.writeString(root.resolve(file.getKey()), file.getValue());
            }
        }
        return run(install.script());
    }

    private Outcome run(String script) throws Exception {
        Path log = home.resolve("log");
        ProcessBuilder builder = new ProcessBuilder("timeout", "60", "bash", "-c", script)
                .directory(root.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().keySet().retainAll(List.of("PATH"));
        String tools = System.getenv().getOrDefault("PAWL_SANDBOX_TOOLS", "").split(":")[0];
        builder.environment().merge("PATH", tools + "/bin", (path, more) -> path + ":" + more);
        builder.environment()
                .putAll(Map.of(
                        "HOME",
                        home.toString(),
                        "NODE_ENV",
                        "production",
                        "npm_config_registry",
                        registry.url(),
                        "pnpm_config_registry",
                        registry.url()));
        builder.environment().put("YARN_CACHE_FOLDER", home.resolve("yarn").toString());
        Process process = builder.start();
        assertThat(process.waitFor(70, SECONDS)).isTrue();
        return new Outcome(process.exitValue(), Files.readString(log));
    }
}
