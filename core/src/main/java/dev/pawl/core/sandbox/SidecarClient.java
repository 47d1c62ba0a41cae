package dev.pawl.core.sandbox;

import static dev.pawl.domain.build.SandboxLayout.CONTROL_PORT;
import static dev.pawl.domain.build.SandboxLayout.CONTROL_TOKEN_HEADER;
import static dev.pawl.domain.build.SandboxLayout.FRONT_PORT;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.PortReply;
import dev.pawl.e2b.client.Sandbox;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The worker's handle on the sidecar in one sandbox. Every call is safe to repeat.
 *
 * <p>A sidecar or browser that fails, or is not running, gives a {@link SidecarException}. Failures of E2B itself, such
 * as a paused sandbox, stay {@link E2bException}s.
 */
public final class SidecarClient {
    private static final JsonMapper JSON = JsonMapper.shared();

    /** The app could have replaced the sidecar, so nothing in a visit or a capture is taken on trust. */
    static final JsonMapper WARY_JSON = JsonMapper.builder()
            .changeDefaultNullHandling(_ -> JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP))
            .build();

    public static final int MAX_VISIT_BYTES = 8 << 20;
    /** The status of a call that failed after the kernel had killed a process for lack of memory. */
    private static final int OUT_OF_MEMORY = 507;

    /** Longer than the sidecar's own limit, so that its reason arrives. */
    private static final Duration VISIT = Duration.ofSeconds(70);

    private static final Duration CAPTURE = Duration.ofMinutes(2);
    private static final Duration QUICK = Duration.ofSeconds(10);
    private static final Duration STARTING = Duration.ofSeconds(5);
    private static final long RETRY_MILLIS = 15;

    /** The time beyond a call's limit for starting a browser and for reporting. */
    private static final Duration MARGIN = Duration.ofSeconds(30);

    /** Reaches a port of the sandbox. */
    public interface Ports {
        PortReply send(int port, Request request, Duration limit);
    }

    private record Answer(boolean ok) {}

    private record Checked(@Nullable Observation seen) {}

    private record Printed(@Nullable String output) {}

    private record Located(Observation.@Nullable Source source) {}

    private record Screenshot(byte @Nullable [] png) {}

    private final Ports ports;
    private final String token;

    public SidecarClient(Sandbox sandbox) {
        this(sandbox::send, SandboxLayout.controlToken(sandbox.ref().envdToken()));
    }

    public SidecarClient(Ports ports, String token) {
        this.ports = ports;
        this.token = token;
    }

    /** For an API node, which reads no more of an answer than a visit can need. */
    public static SidecarClient forVisits(Sandbox sandbox) {
        return new SidecarClient(
                (port, request, limit) -> sandbox.send(port, request, limit, MAX_VISIT_BYTES),
                SandboxLayout.controlToken(sandbox.ref().envdToken()));
    }

    /**
     * Begins a trial: visitors and hot updates wait, and earlier log output is forgotten. A higher epoch carries on the
     * hold of a trial that was not released. Waits a few seconds for a sidecar that is still starting.
     *
     * @return false if the epoch is stale: older than the sidecar's, or already released
     */
    public boolean hold(long epoch) {
        return onceStarted(() -> call(CONTROL_PORT, "hold", Map.of("epoch", epoch), QUICK, Answer.class))
                .ok();
    }

    DataClient.Captured capture(Record request) {
        PortReply reply = onceStarted(() -> ofThisRelease(send(CONTROL_PORT, "PUT", "capture", request, CAPTURE)));
        if (reply.status() != 200) {
            throw new SidecarException(ErrorCode.DATA_NOT_SAVED, "%.300s".formatted(reply.text()), null);
        }
        return read(CONTROL_PORT, "capture", reply, WARY_JSON, DataClient.Captured.class);
    }

    private static <T> T onceStarted(Supplier<T> call) {
        long deadline = System.nanoTime() + STARTING.toNanos();
        while (true) {
            try {
                return call.get();
            } catch (SidecarException e) {
                if (e.getCause() == null || System.nanoTime() - deadline > 0) {
                    throw e;
                }
                pause(e);
            }
        }
    }

    /**
     * Lets visitors through to the version on disk, and brings their open tabs to it.
     *
     * @return false if the epoch is older than the sidecar's, and was ignored
     */
    public boolean release(long epoch) {
        return call(CONTROL_PORT, "release", Map.of("epoch", epoch), QUICK, Answer.class)
                .ok();
    }

    /** They start again with the server. */
    public void stopServices() {
        call(CONTROL_PORT, "stop-services", Map.of(), MARGIN, Answer.class);
    }

    /** Finds the dev server's port and sends visitors and checks there. Call it before a new sidecar's first check. */
    public ServerState awaitServer(ServerRequest request) {
        return call(CONTROL_PORT, "server", request, QUICK.plusMillis(request.limitMs()), ServerState.class);
    }

    /** Waits until the time is up, or one of the app's servers has died. */
    public ServerState outlive(Duration time) {
        return call(CONTROL_PORT, "outlive", Map.of("limitMs", time.toMillis()), time.plus(QUICK), ServerState.class);
    }

    /** Renders {@code /} and the other pages asked for, and says what it saw. */
    public Observation check(CheckRequest request) {
        return call(CONTROL_PORT, "check", request, MARGIN.plusMillis(request.limitMs()), Observation.class);
    }

    /** {@link #awaitServer} with no wait and {@link #check}, in one trip. Empty if the server does not listen. */
    public Optional<Observation> checkIfListening(ServerRequest server, CheckRequest check) {
        Map<String, ?> both = Map.of("server", server, "check", check);
        return Optional.ofNullable(
                call(CONTROL_PORT, "check-if-listening", both, MARGIN.plusMillis(check.limitMs()), Checked.class)
                        .seen());
    }

    /** What a script printed in the project's root. Empty if it ran out of time, or a later trial ended it. */
    public Optional<String> diagnose(long epoch, String script, Duration limit) {
        Map<String, ?> request = Map.of("epoch", epoch, "script", script, "limitMs", limit.toMillis());
        return Optional.ofNullable(call(CONTROL_PORT, "diagnose", request, limit.plus(QUICK), Printed.class)
                .output());
    }

    /** The first place in the project's files on a stack from a visitor's page. Any release's sidecar may be asked. */
    public Optional<Observation.Source> locate(String origin, String stack) {
        PortReply reply = send(CONTROL_PORT, "PUT", "locate", Map.of("origin", origin, "stack", stack), QUICK);
        return Optional.ofNullable(
                read(CONTROL_PORT, "locate", reply, JSON, Located.class).source());
    }

    /** Whether the server dropped a visitor's request in the last few seconds. False if the sidecar cannot say. */
    public boolean hasJustCutAVisit() {
        try {
            return call(CONTROL_PORT, "cut", Map.of("withinMs", 4000), QUICK, Answer.class)
                    .ok();
        } catch (SidecarException | NotSetUp | E2bException _) {
            return false;
        }
    }

    /** Proves that the visitors' port answers through E2B's proxy, and that the dev server behind it listens. */
    public void confirmReachable() {
        if (!call(FRONT_PORT, "reachable", Map.of(), QUICK, Answer.class).ok()) {
            throw new SidecarException(ErrorCode.PREVIEW_UNREACHABLE, "The dev server is not listening", null);
        }
    }

    /** A PNG of {@code /} as the epoch's check saw it. The sidecar keeps the last few. */
    public Optional<byte[]> screenshot(long epoch) {
        return Optional.ofNullable(call(CONTROL_PORT, "screenshot", Map.of("epoch", epoch), QUICK, Screenshot.class)
                .png());
    }

    /** Whether the sidecar of any release answers at all. */
    public boolean answers() {
        try {
            send(CONTROL_PORT, "PUT", "ping", Map.of(), QUICK);
            return true;
        } catch (SidecarException _) {
            return false;
        } catch (E2bException e) {
            if (e.kind() == Kind.SANDBOX_NOT_RUNNING) {
                return false;
            }
            throw e;
        }
    }

    /** Any release's sidecar will do, since the API's nodes are upgraded after the workers. */
    public BrowsedPage browse(Record request) {
        // A visit has effects, so it is a POST, which is never sent twice.
        PortReply reply = send(CONTROL_PORT, "POST", "browse", request, VISIT);
        return read(CONTROL_PORT, "browse", reply, WARY_JSON, BrowsedPage.class);
    }

    private <T> T call(int port, String name, Object body, Duration limit, Class<T> type) {
        PortReply reply = send(port, "PUT", name, body, limit);
        return read(port, name, port == CONTROL_PORT ? ofThisRelease(reply) : reply, JSON, type);
    }

    private static PortReply ofThisRelease(PortReply reply) {
        if (!SidecarBundle.VERSION.equals(reply.headers().get("X-Pawl-Version"))) {
            throw new NotSetUp();
        }
        return reply;
    }

    private PortReply send(int port, String method, String name, Object body, Duration limit) {
        Request request = new Request.Builder()
                .url("http://sidecar/" + name)
                .header(CONTROL_TOKEN_HEADER, token)
                .method(method, RequestBody.create(JSON.writeValueAsBytes(body), MediaType.get("application/json")))
                .build();
        try {
            return ports.send(port, request, limit);
        } catch (E2bException e) {
            if (e.kind() != Kind.PORT_CLOSED && e.kind() != Kind.BROKEN_CONNECTION) {
                throw e;
            }
            throw failure(port, "The sidecar did not answer " + name, e);
        }
    }

    private static <T> T read(int port, String name, PortReply reply, JsonMapper json, Class<T> type) {
        if (reply.status() == OUT_OF_MEMORY) {
            throw new SidecarException(
                    ErrorCode.OUT_OF_MEMORY,
                    "The app and the browser that showed its page did not fit in the sandbox."
                            + " Make the app use less, or choose a template with more.",
                    null);
        }
        if (reply.status() != 200) {
            String reason = reply.text().lines().findFirst().orElse("");
            throw failure(
                    port, "The sidecar answered %s with %d: %.300s".formatted(name, reply.status(), reason), null);
        }
        try {
            return json.readValue(reply.body(), type);
        } catch (JacksonException e) {
            // The parser's message would quote the reply, which holds the app's log.
            throw failure(port, "The sidecar's answer to " + name + " could not be read", null);
        }
    }

    private static SidecarException failure(int port, String message, @Nullable Throwable cause) {
        return new SidecarException(
                port == FRONT_PORT ? ErrorCode.PREVIEW_UNREACHABLE : ErrorCode.CHECK_UNAVAILABLE, message, cause);
    }

    private static void pause(SidecarException lastFailure) {
        try {
            Thread.sleep(RETRY_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw lastFailure;
        }
    }
}
