package dev.pawl.dev.e2e.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.worker.WorkerApplication;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.Lifecycle;
import tools.jackson.databind.JsonNode;

@Tag("full")
class KilledWorkerCommandTest {
    private static final List<String> SHARED = List.of(
            "pawl.database.url",
            "pawl.encryption-key",
            "pawl.layers",
            "pawl.browser-args",
            "TEMPORAL_ADDRESS",
            "E2B_API_KEY",
            "E2B_API_URL",
            "E2B_SANDBOX_URL",
            "E2B_PROXY_URL",
            "E2B_DOMAIN",
            "E2B_TEMPLATE");

    private final List<Process> workers = new ArrayList<>();

    @AfterEach
    void stopTheWorkers() {
        workers.forEach(Process::destroyForcibly);
    }

    @Test
    void aCommandOutlivesAKilledWorkerAndRunsOnce() throws IOException, InterruptedException {
        try (Stack stack = Stack.start(Map.of());
                App app = stack.newApp("survivor")) {
            stack.dev().context().getBean("runningWorker", Lifecycle.class).stop();
            Process first = startWorker(stack);
            Shell shell = new Shell(app);
            int id = shell.hold("echo once >>runs.txt", "echo unwatched; exit 5");

            first.destroyForcibly().waitFor();
            shell.go(stack);
            startWorker(stack);

            JsonNode result = shell.result(id);
            Shell.assertEnded(result, "completed");
            assertThat(result.path("exitCode").asInt()).isEqualTo(5);
            assertThat(result.path("stdout").asString()).isEqualTo("held\nunwatched\n");
            assertThat(shell.file("runs.txt")).isEqualTo("once\n");
        }
    }

    private Process startWorker(Stack stack) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        ProcessHandle.current().info().command().orElseThrow(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WorkerApplication.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().clear();
        SHARED.forEach(name -> builder.environment()
                .put(name, stack.dev().context().getEnvironment().getRequiredProperty(name)));
        Process worker = builder.start();
        workers.add(worker);
        return worker;
    }
}
