package dev.pawl.dev.e2e.interfaces;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Cleanups;
import dev.pawl.dev.e2e.Collector;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Metrics;
import dev.pawl.dev.e2e.OnShortLimits;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Sources;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import dev.pawl.workflows.cleanup.Sweep;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** One build that is retried, one that is rolled back and a pause, and then what monitoring shows of them. */
class MonitoredBuildsTest {
    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static final String SECRET = "a-value-to-keep-secret";
    private static final Pattern METRIC = Pattern.compile("\\b((?:pawl|http|jvm)_\\w+)(?:\\{([^}]*)})?");
    private static final Map<String, Map<String, String>> LOGGED = new ConcurrentHashMap<>();

    private static Collector collector;
    private static Stack stack;
    private static String sandboxId;
    private static String project;

    @BeforeAll
    static void build() throws IOException {
        collector = new Collector();
        stack = Stack.start(Map.of(
                "management.opentelemetry.tracing.export.otlp.endpoint", collector.url() + "/v1/traces",
                "management.opentelemetry.tracing.export.schedule-delay", "200ms",
                "pawl.cleanup.every", "3650d"));
        AppenderBase<ILoggingEvent> log = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent line) {
                LOGGED.put(line.getFormattedMessage().replaceFirst(" in \\d+ ms.*", ""), line.getMDCPropertyMap());
            }
        };
        log.start();
        Logger pawl = (Logger) LoggerFactory.getLogger("dev.pawl");
        pawl.addAppender(log);
        try (App app = stack.newApp("monitored")) {
            project = app.name();
            app.call("PATCH", "", Map.of("env", Map.of("TOKEN", SECRET)));
            stack.e2b().script().once(Operation.CREATE, Fault.status(503));
            Reply.to(app.request("POST", "/builds", Map.of("files", App.files(App.nodeApp("one"))))
                    .header("traceparent", "00-" + TRACE + "-b7ad6b7169203331-01"));
            assertStatus(app.verdict(1), "ready");
            sandboxId = Life.sandboxId(app);
            assertError(
                    app.build(Map.of("server.js", "throw Error(process.env.TOKEN)")), "rolled_back", "RUNTIME_ERROR");
            app.call("GET", "/logs?token=" + SECRET, null);
            Life.pause(app);
        } finally {
            pawl.detachAppender(log);
        }
    }

    @AfterAll
    static void stop() {
        stack.close();
        collector.close();
    }

    @Test
    void eachThingIsCountedOnce() {
        Metrics metrics = scrape();

        assertThat(metrics.sum("pawl_build_seconds_count")).isEqualTo(2);
        assertThat(metrics.sum("pawl_build_seconds_count", "status=rolled_back"))
                .isEqualTo(1);
        assertThat(metrics.sum("pawl_build_errors_total", "code=RUNTIME_ERROR", "blame=code"))
                .isEqualTo(1);
        assertThat(metrics.sum("pawl_step_seconds_count", "step=create_sandbox"))
                .isEqualTo(1);
        assertThat(metrics.sum("pawl_step_seconds_count", "step=start", "status=failed"))
                .isEqualTo(1);
        assertThat(metrics.sum("pawl_step_seconds_count", "step=pause", "status=done"))
                .isEqualTo(1);
        assertThat(metrics.sum("pawl_rollbacks_total", "status=done")).isEqualTo(1);
        assertThat(metrics.sum("pawl_compensations_total")).isEqualTo(1);
        assertThat(metrics.sum("pawl_activity_retries_total", "activity=CreateSandbox"))
                .isEqualTo(1);
        assertThat(metrics.sum("pawl_e2b_calls_total", "operation=POST /v2/sandboxes", "outcome=unavailable"))
                .isEqualTo(1);
        assertThat(metrics.sum("pawl_sandbox_seconds_total", "role=preview"))
                .isGreaterThan(metrics.sum("pawl_step_seconds_sum", "step=start|preview|rollback"))
                .isLessThan(metrics.sum("process_uptime_seconds"));
        assertThat(String.join("\n", metrics.samples())).doesNotContain(project, sandboxId);
    }

    @Test
    void theAlertsAndTheDashboardAskOnlyForWhatIsExposed() throws IOException {
        String alerts = Files.readString(Sources.ROOT.resolve("deploy/prometheus/alerts.yml"));
        List<String> panels = JsonMapper.shared()
                .readTree(Sources.ROOT.resolve("deploy/grafana/pawl.json"))
                .findValuesAsString("expr");
        List<MatchResult> selectors =
                METRIC.matcher(alerts + String.join("\n", panels)).results().toList();
        Metrics metrics = scrape();

        assertThat(selectors).hasSizeGreaterThan(30).allSatisfy(selector -> {
            String[] labels = Pattern.compile("(\\w+)=~?\"([^\"]*)\"")
                    .matcher(String.valueOf(selector.group(2)))
                    .results()
                    // Prometheus adds the job, and no request here has failed.
                    .filter(label ->
                            !label.group(1).equals("job") && !label.group(2).equals("500"))
                    .map(label -> label.group(1) + "=" + label.group(2))
                    .toArray(String[]::new);
            assertThat(metrics.of(selector.group(1), labels))
                    .as(selector.group())
                    .isNotEmpty();
        });
    }

    @Test
    void oneTraceRunsFromTheRequestToTheCallsToE2b() {
        soon().untilAsserted(() -> assertThat(collector.tree(TRACE))
                .contains(
                        "caller > http post /v1/projects/{project}/builds",
                        "http post /v1/projects/{project}/builds > store build",
                        "store build > WriteFiles",
                        "store build > Preview",
                        "store build > Promote",
                        "CreateSandbox > e2b POST /v2/sandboxes",
                        "Preview > e2b port")
                .filteredOn("store build > CreateSandbox"::equals)
                .hasSize(2));
        soon().until(() -> collector.spans.stream().anyMatch(span -> span.name().equals("PauseSandbox")));

        assertThat(collector.spans)
                .noneMatch(
                        span -> span.name().startsWith("e2b") && span.parent().isEmpty())
                .map(Collector.Span::raw)
                .noneMatch(span -> span.contains(SECRET)
                        || span.contains(stack.dev().info().apiKey()));
    }

    @Test
    void logLinesSayWhatTheyAreAbout() {
        assertThat(LOGGED.get("Step preview done"))
                .containsAllEntriesOf(Map.of(
                        "tenant", "default", "project", project, "version", "1", "sandbox", sandboxId, "step",
                        "preview", "traceId", TRACE));
        assertThat(LOGGED.get("Build rolled_back")).containsAllEntriesOf(Map.of("project", project, "version", "2"));
    }

    @Test
    void onlyARealCleanupCountsAsOne() {
        cleanUp(true);
        assertThat(stack.store().vitals().read().sweeps()).isEmpty();
        double before = scrape().sum("pawl_cleanup_age_seconds");

        cleanUp(false);

        assertThat(stack.store().vitals().read().sweeps()).hasSize(Sweep.values().length);
        soon().until(() -> scrape().sum("pawl_cleanup_age_seconds") < before);
    }

    private static void cleanUp(boolean dryRun) {
        Cleanups.run(stack.bean(WorkflowClient.class), OnShortLimits.rules(dryRun, 10));
    }

    private static Metrics scrape() {
        return Metrics.at(stack.dev().managementUrl());
    }
}
