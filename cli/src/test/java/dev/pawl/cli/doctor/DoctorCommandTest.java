package dev.pawl.cli.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.cli.Pawl;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.LocalE2b;
import dev.pawl.e2b.local.LocalE2bConfig;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.PlanLimits;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class DoctorCommandTest {
    private final StringWriter output = new StringWriter();
    private final Map<String, String> environment = new HashMap<>();

    @TempDir
    private Path folder;

    private LocalE2b server;

    @BeforeEach
    void startServer() {
        server = LocalE2b.start(LocalE2bConfig.in(folder.resolve("state")).withTemplates(Set.of("pawl")));
        environment.putAll(Map.of(
                "E2B_API_KEY",
                server.apiKey(),
                "E2B_DOMAIN",
                server.domain(),
                "E2B_API_URL",
                server.url(),
                "E2B_SANDBOX_URL",
                server.url(),
                "E2B_PROXY_URL",
                server.url()));
    }

    @AfterEach
    void nothingIsLeftOrLeaked() {
        try (LocalE2b closing = server) {
            assertThat(closing.sandboxIds()).isEmpty();

            assertThat(output.toString()).doesNotContain(closing.apiKey());
        }
    }

    private void assertExit(int expected, String... arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        int exitCode =
                Pawl.commandLine(environment).setOut(writer).setErr(writer).execute(arguments);
        assertThat(exitCode).as("%s", output).isEqualTo(expected);
    }

    @Test
    void passesOnTheSmallestPlan() {
        server.script().limits(PlanLimits.HOBBY);

        assertExit(0, "doctor", "--e2b");

        assertThat(output.toString())
                .contains("run for 1 h at a stretch", "files and processes intact", "Pawl can work")
                .containsPattern("OK +template's build")
                .containsPattern("OK +port without token")
                .containsPattern("OK +no root for apps")
                .containsPattern("OK +memory kills");
    }

    @Test
    void aRefusedPauseAndAnotherTeamsTemplateAreLimitsNotFailures() {
        server.script().always(Operation.PAUSE, Fault.status(403)).always(Operation.FIND_TEMPLATE, Fault.status(403));

        assertExit(0, "doctor", "--e2b");

        assertThat(output.toString())
                .containsPattern("WARN +pause .*HTTP 403")
                .contains("- Without pause", "- Spares will")
                .doesNotContain("resume");
    }

    @Test
    void aResumeThatLosesFilesFails() {
        server.script().once(Operation.RESUME, Fault.olderDisk());

        assertExit(1, "doctor", "--e2b");

        assertThat(output.toString()).contains("Failed: resume.");
    }

    @Test
    void aSandboxWhoseCreateWasNeverAnsweredIsRemoved() {
        server.script().once(Operation.CREATE, Fault.dropReply());

        assertExit(1, "doctor", "--e2b");

        assertThat(server.script().requests(Operation.KILL)).hasSize(1);
    }

    @Test
    void aMissingTemplateSaysHowToBuildIt() {
        environment.put("E2B_TEMPLATE", "absent");

        assertExit(1, "doctor", "--e2b");

        assertThat(output.toString()).contains("absent", TemplateChecks.BUILD_COMMAND);
    }

    @Test
    void aWrongOrMissingKeyIsNamed() {
        environment.put("E2B_API_KEY", "e2b_00");
        assertExit(1, "doctor", "--e2b");
        environment.remove("E2B_API_KEY");
        assertExit(2, "doctor", "--e2b");

        assertThat(output.toString()).contains("E2B refused E2B_API_KEY", "E2B_API_KEY is not set");
    }

    @Test
    void aServiceThatIsDownLeavesNothingToCleanUp() {
        server.close();

        assertExit(1, "doctor", "--e2b");

        assertThat(output.toString()).contains("Failed: create private.");
    }

    @Test
    void sendsNothingWithoutTheFlag() {
        assertExit(2, "doctor");

        assertThat(output.toString()).contains("Pass --e2b");
        assertThat(server.script().requests()).isEmpty();
    }

    @Test
    void beingStoppedDuringACreateLeavesNothing() throws Exception {
        server.script().once(Operation.CREATE, Fault.stall(Duration.ofSeconds(1)));
        Path log = folder.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Pawl.class.getName(),
                "doctor",
                "--e2b");
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process doctor =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
        try {
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> !server.script().requests(Operation.CREATE).isEmpty());

            doctor.destroy();

            assertThat(doctor.waitFor()).isNotZero();
        } finally {
            doctor.destroyForcibly();
        }
        assertThat(Files.readString(log)).containsPattern("OK +clean up").doesNotContain("Pawl can");
        assertThat(server.script().requests(Operation.KILL)).isNotEmpty();
    }
}
