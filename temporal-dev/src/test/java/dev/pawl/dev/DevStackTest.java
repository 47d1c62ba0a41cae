package dev.pawl.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.env.Environment;
import tools.jackson.databind.json.JsonMapper;

@Timeout(180)
class DevStackTest {
    @TempDir
    Path home;

    @Test
    @Tag("full")
    void aKilledStackLeavesNothingInTheWayOfTheNext() throws Exception {
        Path devFile = home.resolve("dev.json");
        Process dev = launchDev();
        DevInfo first;
        List<ProcessHandle> children;
        try {
            await().atMost(Duration.ofSeconds(90)).until(() -> Files.exists(devFile) || !dev.isAlive());
            assertThat(devFile).as(Files.readString(home.resolve("console"))).exists();
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(devFile)))
                    .isEqualTo("rw-------");
            first = JsonMapper.shared().readValue(devFile, DevInfo.class);
            assertThatThrownBy(() -> DevStack.start(DevOptions.in(home))).hasMessageContaining("already running");
            children = dev.descendants().toList();
        } finally {
            dev.destroyForcibly().waitFor();
        }
        assertThat(children).isNotEmpty();
        await().until(() -> children.stream().noneMatch(DevStackTest::isRunning));

        Set<ProcessHandle> before = descendants();
        try (var stack = DevStack.start(DevOptions.in(home)
                .withVariable("E2B_API_URL", "http://127.0.0.1:9")
                .withVariable("TEMPORAL_NAMESPACE", "elsewhere"))) {
            assertThat(stack.info())
                    .usingRecursiveComparison()
                    .ignoringFields("pid")
                    .isEqualTo(first);
            Environment environment = stack.context().getEnvironment();
            assertThat(environment.getProperty("E2B_API_URL"))
                    .isEqualTo(stack.localE2b().url());
            assertThat(environment.getProperty("TEMPORAL_NAMESPACE")).isEqualTo("default");
        }
        assertThat(devFile).doesNotExist();
        await().untilAsserted(() -> assertThat(descendants()).isSubsetOf(before));
    }

    @Test
    void aFailedStartStopsWhatHadStarted() throws IOException {
        Set<ProcessHandle> before = descendants();

        assertThatThrownBy(() -> DevStack.start(DevOptions.in(home).withLocalE2b(config -> {
                    throw new IllegalStateException("No sandboxes here");
                })))
                .hasMessage("No sandboxes here");

        assertThat(descendants()).isSubsetOf(before);
        Home.open(home).close();
    }

    @Test
    void aTemporalThatEndsIsReportedWithItsLastLines() throws IOException {
        DevOptions options = withTemporal("seq 500; echo 'no space left'; exit 1");

        assertThatThrownBy(() -> DevStack.start(options))
                .hasMessageStartingWith("Temporal's dev server ended as it started.")
                .hasMessageEndingWith("\n  500\n  no space left");
    }

    @Test
    void aStartThatHangsIsGivenUpAndLeavesNoProcess() throws IOException {
        DevOptions options = withTemporal("sleep 600 & echo $! >child; wait");

        assertThatThrownBy(() -> DevStack.start(options, Duration.ofSeconds(3)))
                .hasMessageContaining("Starting took more than 3 s, and was waiting in dev.pawl.");

        long child = Long.parseLong(Files.readString(home.resolve("data/child")).strip());
        await().until(() ->
                ProcessHandle.of(child).filter(DevStackTest::isRunning).isEmpty());
        await().atMost(Duration.ofSeconds(60))
                .until(() -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().equals("Starting")));
        Home.open(home).close();
    }

    @Test
    void theCloudNeedsAKey() {
        DevOptions options = DevOptions.in(home)
                .withCloud(true)
                .withVariable("E2B_API_KEY", "")
                .withVariable("E2B_API_URL", "http://127.0.0.1:9");

        assertThatThrownBy(() -> DevStack.start(options)).hasMessageContaining("E2B_API_KEY is not set");
        assertThat(home).isEmptyDirectory();
    }

    /** Puts a script in the place of Temporal's CLI. */
    private DevOptions withTemporal(String script) throws IOException {
        Path bin = Files.createDirectories(home.resolve("bin"));
        Files.setPosixFilePermissions(
                Files.writeString(bin.resolve("temporal"), "#!/bin/sh\n" + script),
                PosixFilePermissions.fromString("rwx------"));
        return DevOptions.in(home).withVariable("PATH", bin + ":" + System.getenv("PATH"));
    }

    private Process launchDev() throws IOException {
        String java = ProcessHandle.current().info().command().orElseThrow();
        String classpath = System.getProperty("java.class.path");
        var builder = new ProcessBuilder(
                        java, "-XX:TieredStopAtLevel=1", "-cp", classpath, Dev.class.getName(), "--port", "0")
                .redirectErrorStream(true)
                .redirectOutput(home.resolve("console").toFile());
        builder.environment().put("PAWL_HOME", home.toString());
        return builder.start();
    }

    private static Set<ProcessHandle> descendants() {
        return ProcessHandle.current().descendants().collect(Collectors.toSet());
    }

    /** An orphan that has ended counts as alive until it is reaped, but has no command. */
    static boolean isRunning(ProcessHandle process) {
        return process.info().command().isPresent();
    }
}
