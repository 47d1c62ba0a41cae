package dev.pawl.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The steps that the scripts in bin run before Java starts. */
@Timeout(60)
class SetupStepsTest {
    private static final String HANGS = "quietly step sh -c 'seq 500; sleep 600 & echo $! >pid; mv pid child; wait'";

    @TempDir
    Path folder;

    @Test
    void aStepThatWorksSaysNothing() throws Exception {
        assertThat(start("quietly step echo noise").waitFor()).isZero();
        assertThat(output()).isEqualTo("went on\n");
    }

    @Test
    void aStepThatFailsShowsItsLastLines() throws Exception {
        assertThat(start("quietly step sh -c 'seq 500; exit 3'").waitFor()).isOne();
        assertThat(output()).startsWith("461\n").contains("\n500\n", "This failed with status 3: sh -c");
    }

    @Test
    void aStepThatHangsIsStoppedWithItsChildren() throws Exception {
        assertThat(start("STEP_SECONDS=2; " + HANGS).waitFor()).isOne();
        assertThat(output()).contains("\n500\n", "This was stopped after 2 seconds: sh -c");
        assertThat(runningChild()).isEmpty();
    }

    /** A terminal sends Ctrl-C to the script's process group. */
    @ParameterizedTest
    @ValueSource(strings = {"-INT -- -", "-TERM ", "-KILL -- -"})
    void aScriptThatIsStoppedTakesItsStepAlong(String signal) throws Exception {
        Process script = start(HANGS);
        await().until(() -> Files.exists(folder.resolve("child")));

        new ProcessBuilder("bash", "-c", "kill " + signal + script.pid())
                .start()
                .waitFor();

        assertThat(script.waitFor()).isGreaterThan(128);
        await().until(() -> runningChild().isEmpty());
        assertThat(output()).doesNotContain("went on");
    }

    @Test
    void aBuildGivesUpOnALockThatStaysHeld() throws Exception {
        Process script = start("""
                mkdir build logs; echo 'Downloading a jar' >logs/build-cli.log
                exec 8>build/lock; flock 8
                STEP_SECONDS=1; build cli""");

        assertThat(script.waitFor()).isOne();
        assertThat(output()).contains("Downloading a jar", "Another build still holds");
    }

    private Process start(String steps) throws IOException {
        String script = """
                set -euo pipefail
                source "$0/bin/lib/common.sh"
                source "$0/bin/lib/build.sh"
                TOOLS=$PWD
                """ + steps + "\necho went on";
        return new ProcessBuilder(
                        "setsid", "env", "--default-signal", "bash", "-c", script, System.getProperty("pawl.root"))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }

    private String output() throws IOException {
        return Files.readString(folder.resolve("output"));
    }

    private Optional<ProcessHandle> runningChild() throws IOException {
        return ProcessHandle.of(
                        Long.parseLong(Files.readString(folder.resolve("child")).strip()))
                .filter(DevStackTest::isRunning);
    }
}
