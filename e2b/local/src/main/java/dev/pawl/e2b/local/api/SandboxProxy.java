package dev.pawl.e2b.local.api;

import static java.util.Objects.requireNonNullElse;

import dev.pawl.e2b.local.ApiError;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.ReceivedRequest;
import dev.pawl.e2b.local.Sandbox;
import dev.pawl.e2b.local.Sandboxes;
import dev.pawl.e2b.local.Tokens;
import dev.pawl.e2b.local.jail.Machine;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** E2B's proxy: finds the sandbox and port that a request is for, checks its token and relays it. */
public final class SandboxProxy {
    private static final String PORT_HEADER = "E2b-Sandbox-Port";
    private static final int FRAME_HEADER_BYTES = 5;
    private static final Pattern SHARED_HOST = Pattern.compile("(sandbox\\..*|localhost|[\\d.]+|\\[.*])(:\\d+)?");
    private static final Map<String, Operation> ENVD_CALLS = Map.of(
            "POST /process.Process/Start", Operation.START,
            "POST /process.Process/Connect", Operation.ATTACH,
            "POST /process.Process/List", Operation.LIST_PROCESSES,
            "POST /process.Process/SendSignal", Operation.SIGNAL,
            "POST /process.Process/SendInput", Operation.STDIN,
            "POST /process.Process/CloseStdin", Operation.STDIN,
            "POST /files", Operation.UPLOAD,
            "GET /files", Operation.DOWNLOAD,
            "GET /health", Operation.HEALTH);

    private final Pattern sandboxHost;
    private final Sandboxes sandboxes;
    private final FaultGate gate;

    public SandboxProxy(String domain, Sandboxes sandboxes, FaultGate gate) {
        this.sandboxHost = Pattern.compile("(\\d+)-([a-z0-9]+)\\." + Pattern.quote(domain) + "(:\\d+)?");
        this.sandboxes = sandboxes;
        this.gate = gate;
    }

    /** Returns false, having done nothing, if the request is not for a sandbox. */
    public boolean handle(HttpServerRequest request) {
        String host = requireNonNullElse(request.getHeader("Host"), "");
        String id = request.getHeader("E2b-Sandbox-Id");
        Matcher named = sandboxHost.matcher(host);
        if (named.matches()) {
            accept(request, named.group(2), named.group(1));
        } else if (id != null && SHARED_HOST.matcher(host).matches()) {
            accept(request, id, requireNonNullElse(request.getHeader(PORT_HEADER), ""));
        } else {
            return false;
        }
        return true;
    }

    private void accept(HttpServerRequest request, String id, String portText) {
        int port = portText.matches("\\d{1,5}") ? Integer.parseInt(portText) : 0;
        Sandbox sandbox = sandboxes.find(id);
        if (port < 1 || port > 65_535) {
            ProxyErrors.send(request, id, 400, "Bad Request", "Invalid sandbox port");
        } else if (sandbox == null || (sandbox.runningMachine() == null && !sandbox.spec.autoResume())) {
            ProxyErrors.notFound(request, id);
        } else if (port == Machine.ENVD_PORT) {
            acceptEnvd(request, sandbox);
        } else if (Tokens.admits(sandbox.spec.trafficToken(), request.getHeader("e2b-traffic-access-token"))) {
            pass(request.pause(), sandbox, port, Operation.PREVIEW, null);
        } else {
            ProxyErrors.send(
                    request,
                    id,
                    403,
                    "Invalid Traffic Access Token",
                    "Sandbox is secured with traffic access token. Token header 'e2b-traffic-access-token' is missing or invalid");
        }
    }

    private void acceptEnvd(HttpServerRequest request, Sandbox sandbox) {
        String call = request.method() + " " + request.path();
        Operation operation =
                call.startsWith("POST /filesystem.Filesystem/") ? Operation.FILESYSTEM : ENVD_CALLS.get(call);
        if (operation != Operation.HEALTH
                && !Tokens.admits(sandbox.spec.envdToken(), request.getHeader("X-Access-Token"))) {
            new ApiError(401, "unauthorized access, please provide a valid access token")
                    .reply()
                    .send(request.response());
        } else if (operation == null) {
            new ApiError(404, "Local sandboxes do not support this call")
                    .reply()
                    .send(request.response());
        } else if (operation == Operation.UPLOAD) {
            pass(request.pause(), sandbox, Machine.ENVD_PORT, operation, null);
        } else {
            request.body().onSuccess(body -> pass(request, sandbox, Machine.ENVD_PORT, operation, body));
        }
    }

    private void pass(
            HttpServerRequest request, Sandbox sandbox, int port, Operation operation, @Nullable Buffer body) {
        boolean framed = operation == Operation.START || operation == Operation.ATTACH;
        String json = body == null
                ? ""
                : body.getString(framed ? Math.min(FRAME_HEADER_BYTES, body.length()) : 0, body.length());
        gate.pass(new ReceivedRequest(operation, sandbox.spec.id(), request.uri(), json))
                .compose(dropReply -> sandbox.state() == Sandbox.State.PAUSED && sandbox.spec.autoResume()
                        ? gate.blocking(() -> sandboxes.wake(sandbox)).map(dropReply)
                        : Future.succeededFuture(dropReply))
                .onSuccess(dropReply ->
                        new Relay(request, body, sandbox, port, dropReply).start(headers(request, sandbox, port)))
                .onFailure(failure ->
                        ApiError.replyTo(failure).send(request.resume().response()));
    }

    private static MultiMap headers(HttpServerRequest request, Sandbox sandbox, int port) {
        MultiMap headers = Relay.endToEnd(request.headers());
        List.of("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto")
                .forEach(headers::remove);
        String mask = sandbox.spec.maskRequestHost();
        if (mask != null && port != Machine.ENVD_PORT) {
            headers.set("X-Forwarded-Host", request.getHeader("Host"))
                    .set("Host", mask.replace("${PORT}", String.valueOf(port)));
        }
        return headers.set(PORT_HEADER, String.valueOf(port));
    }
}
