package dev.pawl.e2b.client;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.internal.ControlPlane;
import dev.pawl.e2b.client.internal.Json;
import dev.pawl.e2b.client.internal.Transport;
import dev.pawl.e2b.client.internal.Transport.Delivery;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.ByteString;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Creates and manages E2B sandboxes. Share one instance between threads.
 *
 * <p>Every call blocks and fails with {@link E2bException}. The client never waits and retries: it only resends an
 * idempotent request whose connection broke.
 */
public final class E2bClient implements AutoCloseable {
    /** E2B decodes a metadata filter three times over, which changes any other character. */
    private static final Pattern FILTERABLE = Pattern.compile("[A-Za-z0-9_.-]+");

    private final E2bConfig config;
    private final Transport transport;
    private final ControlPlane api;
    private final ControlPlane.Versioned create = new ControlPlane.Versioned();
    private final ControlPlane.Versioned connect = new ControlPlane.Versioned();

    public E2bClient(E2bConfig config) {
        this(config, CallListener.NONE);
    }

    public E2bClient(E2bConfig config, CallListener listener) {
        this.config = config;
        this.transport = new Transport(listener);
        this.api = new ControlPlane(config, transport);
    }

    /** Rebuilds a handle with no network call. */
    public Sandbox sandbox(SandboxRef ref) {
        return new Sandbox(ref, config, transport);
    }

    /** After a timeout or a broken connection the sandbox may exist all the same: find it by its metadata. */
    public Sandbox create(NewSandbox spec) {
        ObjectNode body = Json.object()
                .put("templateID", spec.template())
                .put("timeout", seconds(spec.timeout()))
                .put("autoPause", spec.autoPause())
                .putPOJO("metadata", spec.metadata())
                .putPOJO("network", Map.of("allowPublicTraffic", spec.publicTraffic()));
        return create.call(
                () -> sendCreate(api.request("v2", "sandboxes"), body, spec),
                () -> sendCreate(api.request("sandboxes"), body.put("secure", true), spec));
    }

    private Sandbox sendCreate(Request.Builder request, ObjectNode body, NewSandbox spec) {
        String key = spec.idempotencyKey();
        if (key != null) {
            // Hex is the one form that every revision of the API accepts.
            request.header(
                    "Idempotency-Key", ByteString.encodeUtf8(key).sha256().hex());
        }
        return api.send(request.post(Json.body(body)), Delivery.AT_MOST_ONCE, this::readSandbox);
    }

    /** Resumes the sandbox if it is paused, and makes it last at least {@code timeout} from now. Never shortens. */
    public Connected connect(String sandboxId, Duration timeout) {
        RequestBody body = timeoutBody(timeout);
        return connect.call(
                () -> sendConnect(
                        api.request("v2", "sandboxes", sandboxId, "connect").post(body)),
                () -> sendConnect(api.request("sandboxes", sandboxId, "connect").post(body)));
    }

    private Connected sendConnect(Request.Builder request) {
        return api.send(
                request, Delivery.IDEMPOTENT, response -> new Connected(readSandbox(response), response.code() == 201));
    }

    /** Empty if the sandbox is gone. Does not wake it. */
    public Optional<SandboxInfo> get(String sandboxId) {
        try {
            return Optional.of(SandboxInfo.parse(
                    api.send(api.request("sandboxes", sandboxId), Delivery.IDEMPOTENT, Transport::readJson)));
        } catch (E2bException e) {
            if (e.kind() == Kind.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /**
     * Every sandbox with all of this metadata, in the given states or else in any. One that is starting or being
     * snapshotted may be missing. Keys and values are limited to letters, digits and {@code _.-}.
     */
    public List<SandboxInfo> list(Map<String, String> metadata, SandboxState... states) {
        HttpUrl.Builder url = api.url("v2", "sandboxes");
        if (!metadata.isEmpty()) {
            url.addQueryParameter(
                    "metadata",
                    new TreeMap<>(metadata)
                            .entrySet().stream()
                                    .map(entry -> filterable(entry.getKey()) + "=" + filterable(entry.getValue()))
                                    .collect(Collectors.joining("&")));
        }
        if (states.length > 0) {
            url.addQueryParameter(
                    "state",
                    Stream.of(states)
                            .map(state -> state.name().toLowerCase(Locale.ROOT))
                            .collect(Collectors.joining(",")));
        }
        return api.allPages(url, SandboxInfo::parse);
    }

    /** Sets the expiry to {@code timeout} from now, which can shorten it; the plan caps it silently. NOT_FOUND if paused. */
    public void setTimeout(String sandboxId, Duration timeout) {
        api.send(
                api.request("sandboxes", sandboxId, "timeout").post(timeoutBody(timeout)),
                Delivery.IDEMPOTENT,
                Response::code);
    }

    /** Saves disk and memory, and cuts every connection. False if it was paused already, perhaps at an older state. */
    public boolean pause(String sandboxId) {
        try {
            return api.send(
                    api.request("sandboxes", sandboxId, "pause").post(Json.body(Map.of())),
                    Delivery.AT_MOST_ONCE,
                    Response::isSuccessful);
        } catch (E2bException e) {
            // A race with a resume is a conflict too, so the state has to confirm it.
            if (e.kind() == Kind.CONFLICT
                    && get(sandboxId)
                            .filter(info -> info.state() == SandboxState.PAUSED)
                            .isPresent()) {
                return false;
            }
            throw e;
        }
    }

    /** Removes a running or paused sandbox, but not its snapshots. False if it was gone already. */
    public boolean kill(String sandboxId) {
        return api.delete("sandboxes", sandboxId);
    }

    /** Saves a running sandbox and cuts its connections. A repeat repoints the name, so it leaves no second snapshot. */
    public Snapshot createSnapshot(String sandboxId, String name) {
        Request.Builder request =
                api.request("sandboxes", sandboxId, "snapshots").post(Json.body(Map.of("name", name)));
        return Snapshot.parse(api.send(request, Delivery.AT_MOST_ONCE, Transport::readJson));
    }

    /** Every snapshot of the team. */
    public List<Snapshot> listSnapshots() {
        return api.allPages(api.url("snapshots"), Snapshot::parse);
    }

    /** The snapshots taken of one sandbox. */
    public List<Snapshot> listSnapshots(String sandboxId) {
        return api.allPages(api.url("snapshots").addQueryParameter("sandboxID", sandboxId), Snapshot::parse);
    }

    /** False if it was gone already. INVALID while a sandbox made from it exists, even a paused one. */
    public boolean deleteSnapshot(String snapshotId) {
        return api.delete("templates", snapshotId);
    }

    public Templates templates() {
        return new Templates(api, transport);
    }

    /** Closes idle connections. Sandboxes keep running. */
    @Override
    public void close() {
        transport.close();
    }

    private Sandbox readSandbox(Response response) throws IOException {
        JsonNode json = Transport.readJson(response);
        return sandbox(new SandboxRef(
                Json.required(json, "sandboxID"),
                Objects.requireNonNullElse(Json.optional(json, "domain"), config.domain()),
                Json.optional(json, "envdAccessToken"),
                Json.optional(json, "trafficAccessToken")));
    }

    private static RequestBody timeoutBody(Duration timeout) {
        return Json.body(Map.of("timeout", seconds(timeout)));
    }

    private static long seconds(Duration timeout) {
        if (timeout.isNegative() || timeout.isZero()) {
            throw new E2bException(Kind.INVALID, "A sandbox's timeout must be positive");
        }
        return timeout.plusNanos(999_999_999).toSeconds();
    }

    private static String filterable(String text) {
        if (!FILTERABLE.matcher(text).matches()) {
            throw new E2bException(
                    Kind.INVALID, "A metadata filter may hold only letters, digits and _.-, not '" + text + "'");
        }
        return text;
    }
}
