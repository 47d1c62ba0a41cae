package dev.pawl.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.runtime.ManagementServer;
import dev.pawl.store.tenant.Tenants;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.boot.micrometer.tracing.opentelemetry.autoconfigure.SpanExporters;

class MonitoringTest {
    private final Api api = Api.shared();

    @Test
    void staysInServiceWhileTemporalIsDown() throws Exception {
        Api.Reply health = await().until(() -> api.get("/health", "Authorization", ""), reply -> reply.status() == 200);

        assertThat(health.text()).isEqualTo("{\"status\":\"degraded\"}");
        assertThat(management("/health/live").statusCode()).isEqualTo(200);
        assertThat(management("/health/ready").body()).contains("\"database\":true", "\"temporal\":false");
    }

    @Test
    void metricsAreOnTheirOwnPortAndNameNoProject() throws Exception {
        String project = Api.newProject();
        api.post(project + "/builds", Api.files("a", "1"));
        api.get("/no-such-page");

        await().untilAsserted(() -> assertThat(management("/metrics").body())
                .contains("uri=\"/v1/projects/{project}/builds\"")
                .containsPattern("pawl_open_builds\\{.*status=\"queued\"} [1-9]")
                .doesNotContain(project, "no-such-page"));
        for (String path : List.of("/metrics", "/actuator/prometheus", "/health/ready")) {
            assertThat(api.get(path).status()).as(path).isEqualTo(404);
        }
    }

    @Test
    void anImportKeepsItsRequestsTraceAcrossThreads() throws Exception {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(archive)) {
            zip.putNextEntry(new ZipEntry("index.html"));
            zip.write('a');
        }
        String trace = "00-0af7651916cd43dd8448eb211c80319c-";
        String project = Api.newProject();

        api.start(
                        "POST",
                        project + "/imports/archive",
                        BodyPublishers.ofByteArray(archive.toByteArray()),
                        "Content-Type",
                        "application/zip",
                        "traceparent",
                        trace + "b7ad6b7169203331-01")
                .join();

        String id = api.store()
                .projects()
                .byName(Tenants.DEFAULT, ProjectPaths.fileName(project))
                .orElseThrow()
                .id();
        assertThat(api.store().vitals().traceOf(id, 1).orElseThrow()).startsWith(trace);
    }

    @Test
    void exportsNothingByDefault() {
        assertThat(api.bean(SpanExporters.class).list()).isEmpty();
        assertThat(api.bean(MeterRegistry.class)).isInstanceOf(PrometheusMeterRegistry.class);
    }

    @Test
    void aMalformedRequestLeavesNoTokenInTheLog() throws Exception {
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        root.addAppender(log);
        try (Socket socket = api.rawGet("/v1/projects/a/events?token=do-not-log&q=<b>")) {
            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 400");
        } finally {
            root.detachAppender(log);
        }

        assertThat(log.list)
                .map(line -> line.getFormattedMessage()
                        + (line.getThrowableProxy() == null
                                ? ""
                                : line.getThrowableProxy().getMessage()))
                .noneMatch(text -> text.contains("do-not-log"));
    }

    private HttpResponse<String> management(String path) throws Exception {
        URI url = URI.create(
                "http://127.0.0.1:" + api.bean(ManagementServer.class).port() + path);
        return Api.HTTP.send(HttpRequest.newBuilder(url).build(), BodyHandlers.ofString());
    }
}
