package dev.pawl.e2b.client;

import dev.pawl.e2b.client.internal.Envd;
import dev.pawl.e2b.client.internal.Failures;
import dev.pawl.e2b.client.internal.ProxyErrors;
import dev.pawl.e2b.client.internal.Transport;
import dev.pawl.e2b.client.internal.Transport.Delivery;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import okhttp3.HttpUrl;
import okhttp3.Request;

/** A handle on one sandbox. It holds no connection or state, and stays valid through pause and resume. */
public final class Sandbox {
    private static final Set<String> IDEMPOTENT_METHODS = Set.of("GET", "HEAD", "OPTIONS", "PUT", "DELETE");

    private final SandboxRef ref;
    private final E2bConfig config;
    private final Transport transport;
    private final Envd envd;

    Sandbox(SandboxRef ref, E2bConfig config, Transport transport) {
        this.ref = ref;
        this.config = config;
        this.transport = transport;
        HttpUrl sandboxUrl = config.sandboxUrl();
        Endpoint agent = endpoint(Envd.PORT);
        this.envd = sandboxUrl == null
                ? new Envd(ref, HttpUrl.get(agent.baseUrl().toString()), agent.host())
                : new Envd(ref, sandboxUrl, null);
    }

    public String id() {
        return ref.id();
    }

    /** Store this to rebuild the handle with {@link E2bClient#sandbox}. */
    public SandboxRef ref() {
        return ref;
    }

    public SandboxFiles files() {
        return new SandboxFiles(envd, transport);
    }

    public Commands commands() {
        return new Commands(envd, transport);
    }

    /** The public host name of a port. */
    public String host(int port) {
        return port + "-" + ref.id() + "." + ref.domain();
    }

    public Endpoint endpoint(int port) {
        HttpUrl proxyUrl = config.proxyUrl();
        String token = ref.trafficToken();
        return new Endpoint(
                proxyUrl == null ? URI.create("https://" + host(port) + "/") : proxyUrl.uri(),
                host(port),
                token == null ? Map.of() : Map.of(Endpoint.TRAFFIC_TOKEN, token));
    }

    /**
     * Sends a request to a port and reads the reply, of up to 64 MiB, within {@code limit}. Only the path and query of
     * the request's URL are used. The proxy's own errors are thrown; redirects are not followed.
     */
    public PortReply send(int port, Request request, Duration limit) {
        return send(port, request, limit, Transport.MAX_REPLY_BYTES);
    }

    /** The same, and fails if the reply's body is longer than {@code maxBytes}. */
    public PortReply send(int port, Request request, Duration limit, long maxBytes) {
        Endpoint endpoint = endpoint(port);
        HttpUrl url = HttpUrl.get(endpoint.baseUrl().toString())
                .newBuilder()
                .encodedPath(request.url().encodedPath())
                .encodedQuery(request.url().encodedQuery())
                .build();
        Request.Builder routed = request.newBuilder().url(url).header("Host", endpoint.host());
        endpoint.headers().forEach(routed::header);
        Delivery delivery = IDEMPOTENT_METHODS.contains(request.method()) ? Delivery.IDEMPOTENT : Delivery.AT_MOST_ONCE;
        return transport.exchange(routed.build(), delivery, Transport.positive(limit), response -> {
            int status = response.code();
            if (ProxyErrors.isPossible(status)
                    && ProxyErrors.recognize(
                                    status,
                                    response.peekBody(ProxyErrors.MAX_BODY_BYTES)
                                            .string())
                            .isPresent()) {
                throw Failures.ofReply(response);
            }
            return new PortReply(status, response.headers(), Transport.readAtMost(response, maxBytes));
        });
    }

    @Override
    public String toString() {
        return "Sandbox[" + ref.id() + "]";
    }
}
