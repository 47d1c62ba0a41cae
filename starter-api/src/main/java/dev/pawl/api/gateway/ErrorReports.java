package dev.pawl.api.gateway;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.pawl.core.project.VisitorErrorService;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.time.Instant;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/** Takes the errors that Pawl's script sends from one preview's pages. They neither wake it nor count as visits. */
final class ErrorReports {
    static final String PATH = "/__pawl/report/errors";

    private static final Logger LOG = LoggerFactory.getLogger(ErrorReports.class);
    private static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultNullHandling(_ -> JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY))
            .build();
    private static final int MAX_BYTES = 32 << 10;
    private static final int PER_MINUTE = 120;

    private final Site site;
    private final Executor reporters;
    private Instant minuteEnds = Instant.MIN;
    private int taken;

    ErrorReports(Site site, Executor reporters) {
        this.site = site;
        this.reporters = reporters;
    }

    void take(HttpServerRequest request, String publicScheme) {
        String length = request.getHeader("Content-Length");
        int refusal = length == null || Long.parseLong(length) > MAX_BYTES ? 413 : hasRoom() ? 0 : 429;
        if (refusal == 0) {
            String origin = publicScheme + "://" + request.getHeader("Host");
            request.body().onSuccess(body -> {
                request.response().setStatusCode(204).end();
                reporters.execute(() -> record(origin, body));
            });
        } else {
            request.handler(_ -> {}).response().setStatusCode(refusal).end();
        }
        request.resume();
    }

    private synchronized boolean hasRoom() {
        if (Instant.now().isAfter(minuteEnds)) {
            minuteEnds = Instant.now().plusSeconds(60);
            taken = 0;
        }
        taken++;
        return taken <= PER_MINUTE;
    }

    private void record(String origin, Buffer body) {
        try {
            site.recordError(origin, JSON.readValue(body.getBytes(), VisitorErrorService.Report.class));
        } catch (RuntimeException e) {
            // The message could quote the visitor.
            LOG.debug(
                    "Dropped a visitor's report for project {}: {}",
                    site.projectId(),
                    e.getClass().getName());
        }
    }
}
