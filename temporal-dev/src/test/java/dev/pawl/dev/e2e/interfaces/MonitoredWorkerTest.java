package dev.pawl.dev.e2e.interfaces;

import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Collector;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Metrics;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.worker.WorkerApplication;
import io.temporal.api.operatorservice.v1.OperatorServiceGrpc;
import io.temporal.api.operatorservice.v1.RemoveSearchAttributesRequest;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.Request;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.SmartLifecycle;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A worker in a process of its own, with its own defaults, in place of the stack's. */
@Tag("full")
@Timeout(240)
class MonitoredWorkerTest {
    private static final String LISTENING = "Health and metrics are on ";

    @TempDir
    Path folder;

    @Test
    void logsJsonContinuesTheApisTraceAndIsNotReadyWithoutTemporal() throws Exception {
        try (Collector collector = new Collector();
                Stack stack = Stack.start(Map.of())) {
            stack.dev().context().getBean("runningWorker", SmartLifecycle.class).stop();
            Process worker = start(stack, collector);
            try {
                String url = "http://"
                        + soon().until(() -> line(LISTENING), Optional::isPresent)
                                .orElseThrow()
                                .path("message")
                                .asString()
                                .substring(LISTENING.length());
                soon().until(() -> status(url + "/health/ready") == 200);

                App app = Life.live(stack, "apart");

                JsonNode step = soon().until(() -> line("Step preview done"), Optional::isPresent)
                        .orElseThrow();
                assertThat(List.of("service", "tenant", "project", "version", "sandbox", "step"))
                        .map(name -> step.path(name).asString())
                        .containsExactly("pawl-worker", "default", app.name(), "1", Life.sandboxId(app), "preview");
                String trace = stack.store()
                        .vitals()
                        .traceOf(app.stored().id(), 1)
                        .orElseThrow()
                        .split("-")[1];
                soon().until(() -> collector.tree(trace).contains("Preview > e2b port"));
                assertThat(Metrics.at(url).sum("pawl_build_seconds_count")).isEqualTo(1);
                assertThat(Metrics.at(stack.dev().managementUrl()).sum("pawl_build_seconds_count"))
                        .isZero();

                OperatorServiceGrpc.newBlockingStub(stack.bean(WorkflowClient.class)
                                .getWorkflowServiceStubs()
                                .getRawChannel())
                        .removeSearchAttributes(RemoveSearchAttributesRequest.newBuilder()
                                .setNamespace("default")
                                .addAllSearchAttributes(List.of("PawlVersion", "PawlStatus"))
                                .build());
                soon().until(() -> status(url + "/health/ready") == 503);
                assertThat(JsonMapper.shared()
                                .readTree(Reply.to(new Request.Builder().url(url + "/health/ready"))
                                        .text())
                                .path("fix")
                                .asString())
                        .endsWith(
                                "--namespace default --search-attribute PawlVersion=Int --search-attribute PawlStatus=Keyword");
                // The start of another worker adds them again.
                SmartLifecycle other = stack.dev().context().getBean("runningWorker", SmartLifecycle.class);
                other.start();
                other.stop();
                soon().until(() -> status(url + "/health/ready") == 200);

                stopTemporal(stack);

                soon().until(() -> status(url + "/health/ready") == 503);
                assertThat(status(url + "/health/live")).isEqualTo(200);
                assertThat(Metrics.at(url).sum("pawl_dependency_up")).isEqualTo(1);
            } finally {
                worker.destroyForcibly().waitFor();
            }
        }
    }

    private Process start(Stack stack, Collector collector) throws IOException {
        ProcessBuilder worker = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-cp",
                System.getProperty("java.class.path"),
                WorkerApplication.class.getName(),
                "--pawl.management.port=0");
        for (String name : List.of(
                "pawl.database.url",
                "pawl.encryption-key",
                "pawl.browser-args",
                "pawl.layers",
                "TEMPORAL_ADDRESS",
                "E2B_API_KEY",
                "E2B_API_URL",
                "E2B_SANDBOX_URL",
                "E2B_PROXY_URL",
                "E2B_DOMAIN")) {
            worker.command()
                    .add("--" + name + "="
                            + stack.dev().context().getEnvironment().getRequiredProperty(name));
        }
        worker.environment().put("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url());
        return worker.redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
    }

    /** Ends the server that this stack started, and no other. */
    private static void stopTemporal(Stack stack) {
        String port = stack.dev().info().temporalAddress().split(":")[1];
        ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/temporal"))
                .filter(process ->
                        List.of(process.info().arguments().orElseThrow()).contains("--port=" + port))
                .forEach(ProcessHandle::destroyForcibly);
    }

    /** Fails on a line that is not JSON. */
    private Optional<JsonNode> line(String start) throws IOException {
        String log = Files.readString(folder.resolve("log"));
        return log.substring(0, log.lastIndexOf('\n') + 1)
                .lines()
                .map(JsonMapper.shared()::readTree)
                .filter(line -> line.path("message").asString().startsWith(start))
                .findFirst();
    }

    private static int status(String url) {
        return Reply.to(new Request.Builder().url(url)).status();
    }
}
