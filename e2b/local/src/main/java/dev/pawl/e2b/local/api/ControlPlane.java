package dev.pawl.e2b.local.api;

import static java.util.Objects.requireNonNullElse;

import dev.pawl.e2b.local.ApiError;
import dev.pawl.e2b.local.Host;
import dev.pawl.e2b.local.Json;
import dev.pawl.e2b.local.LocalE2bConfig;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.ReceivedRequest;
import dev.pawl.e2b.local.Sandbox;
import dev.pawl.e2b.local.SandboxSpec;
import dev.pawl.e2b.local.Sandboxes;
import dev.pawl.e2b.local.Script;
import dev.pawl.e2b.local.Snapshot;
import dev.pawl.e2b.local.Tokens;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** E2B's REST API. */
public final class ControlPlane {
    private static final int MAX_BODY_BYTES = 16 << 20;

    /** A request, copied so that it can be read off the event loop. */
    private record Call(
            String id,
            String body,
            boolean version2,
            MultiMap query,
            @Nullable String idempotencyKey) {
        Options options() {
            return Json.parse(body, Options.class);
        }

        Options optionalOptions() {
            return body.isBlank() ? new Options(null, null, null) : options();
        }
    }

    private record Options(
            @Nullable Integer timeout,
            @Nullable Boolean memory,
            @Nullable String name) {
        int requiredTimeout() {
            if (timeout == null || timeout < 0) {
                throw new ApiError(400, "property \"timeout\" is missing or negative");
            }
            return timeout;
        }

        boolean keepMemory() {
            return requireNonNullElse(memory, true);
        }
    }

    private interface Action {
        Reply run(Call call) throws Exception;
    }

    private final LocalE2bConfig config;
    private final Script script;
    private final Sandboxes sandboxes;
    private final FaultGate gate;
    private final Router router;
    private final IdempotencyKeys idempotencyKeys = new IdempotencyKeys();

    public ControlPlane(LocalE2bConfig config, Host host, Sandboxes sandboxes, FaultGate gate) {
        this.config = config;
        this.script = host.script();
        this.sandboxes = sandboxes;
        this.gate = gate;
        this.router = Router.router(host.vertx());
        Listings listings = new Listings(sandboxes, script);

        router.get("/health").handler(context -> context.response().end("Health check successful"));
        router.route().handler(BodyHandler.create(false).setBodyLimit(MAX_BODY_BYTES));
        router.route().handler(this::authenticate);
        for (String version : List.of("", "/v2")) {
            route(HttpMethod.POST, version + "/sandboxes", Operation.CREATE, this::createOnce);
            route(HttpMethod.POST, version + "/sandboxes/:id/connect", Operation.CONNECT, this::connect);
        }
        route(HttpMethod.GET, "/v2/sandboxes", Operation.LIST, call -> listings.sandboxes(call.query()));
        route(HttpMethod.GET, "/sandboxes/:id", Operation.GET, this::get);
        route(HttpMethod.DELETE, "/sandboxes/:id", Operation.KILL, this::kill);
        route(HttpMethod.POST, "/sandboxes/:id/timeout", Operation.SET_TIMEOUT, this::setTimeout);
        route(HttpMethod.POST, "/sandboxes/:id/pause", Operation.PAUSE, this::pause);
        route(HttpMethod.POST, "/sandboxes/:id/resume", Operation.CONNECT, this::resume);
        route(HttpMethod.POST, "/sandboxes/:id/snapshots", Operation.SNAPSHOT, this::snapshot);
        route(HttpMethod.GET, "/snapshots", Operation.LIST_SNAPSHOTS, call -> listings.snapshots(call.query()));
        route(HttpMethod.GET, "/templates/aliases/:id", Operation.FIND_TEMPLATE, this::findTemplate);
        route(HttpMethod.GET, "/templates/:id/tags", Operation.FIND_TEMPLATE, this::listTags);
        route(HttpMethod.GET, "/templates/:id/builds/:build/status", Operation.FIND_TEMPLATE, this::buildStatus);
        route(HttpMethod.DELETE, "/templates/:id", Operation.DELETE_SNAPSHOT, this::deleteSnapshot);
        router.route().handler(context -> refuse(context, 404, "Local sandboxes do not support this call"));
        router.errorHandler(400, context -> refuse(context, 400, "The request is malformed"));
        router.errorHandler(413, context -> refuse(context, 413, "The body is over " + MAX_BODY_BYTES + " bytes"));
    }

    public void handle(HttpServerRequest request) {
        router.handle(request);
    }

    private void authenticate(RoutingContext context) {
        if (Tokens.admits(config.apiKey(), context.request().getHeader("X-API-Key"))) {
            context.next();
        } else {
            refuse(context, 401, "Invalid API key");
        }
    }

    private static void refuse(RoutingContext context, int status, String message) {
        new ApiError(status, message).reply().send(context.response());
    }

    private void route(HttpMethod method, String path, Operation operation, Action action) {
        router.route(method, path).handler(context -> {
            HttpServerRequest request = context.request();
            Call call = new Call(
                    requireNonNullElse(context.pathParam("id"), ""),
                    requireNonNullElse(context.body().asString(), ""),
                    path.startsWith("/v2"),
                    context.queryParams(),
                    request.getHeader("Idempotency-Key"));
            Sandbox sandbox = sandboxes.find(call.id());
            boolean resumes = operation == Operation.CONNECT && sandbox != null && sandbox.runningMachine() == null;
            String sandboxId = path.startsWith("/templates") ? "" : call.id();
            gate.pass(new ReceivedRequest(
                            resumes ? Operation.RESUME : operation, sandboxId, request.uri(), call.body()))
                    .onFailure(failure -> ApiError.replyTo(failure).send(context.response()))
                    .onSuccess(dropReply -> gate.blocking(() -> action.run(call))
                            .otherwise(ApiError::replyTo)
                            .onSuccess(reply -> {
                                if (dropReply) {
                                    request.connection().close();
                                } else {
                                    reply.send(context.response());
                                }
                            }));
        });
    }

    private Reply createOnce(Call call) throws Exception {
        if (call.idempotencyKey() != null && call.version2() && script.idempotencyKeys()) {
            return idempotencyKeys.once(call.idempotencyKey(), call.body(), () -> create(call));
        }
        return create(call);
    }

    private Reply create(Call call) throws IOException {
        SandboxSpec spec = Json.parse(call.body(), NewSandbox.class).toSpec(call.version2());
        return new Reply(201, Views.connection(sandboxes.create(spec), config.domain()));
    }

    private Reply connect(Call call) throws IOException {
        Options options = call.optionalOptions();
        int timeout = call.version2() ? requireNonNullElse(options.timeout(), 300) : options.requiredTimeout();
        Sandbox sandbox = sandboxes.get(call.id());
        boolean resumed = sandboxes.connect(sandbox, timeout, options.keepMemory());
        return new Reply(resumed ? 201 : 200, Views.connection(sandbox, config.domain()));
    }

    private Reply resume(Call call) throws IOException {
        Sandbox sandbox = sandboxes.get(call.id());
        int timeout = requireNonNullElse(call.options().timeout(), 15);
        if (sandbox.runningMachine() != null || !sandboxes.connect(sandbox, timeout, true)) {
            throw new ApiError(409, "Sandbox " + call.id() + " is already running");
        }
        return new Reply(201, Views.connection(sandbox, config.domain()));
    }

    private Reply get(Call call) {
        return new Reply(200, Views.detail(sandboxes.get(call.id()), config.domain()));
    }

    private Reply kill(Call call) throws IOException {
        sandboxes.kill(call.id());
        return Reply.NO_CONTENT;
    }

    private Reply setTimeout(Call call) {
        sandboxes.setTimeout(call.id(), call.options().requiredTimeout());
        return Reply.NO_CONTENT;
    }

    private Reply pause(Call call) throws IOException {
        sandboxes.pause(call.id(), call.optionalOptions().keepMemory());
        return Reply.NO_CONTENT;
    }

    private Reply snapshot(Call call) throws IOException {
        String name = requireNonNullElse(call.options().name(), "").toLowerCase(Locale.ROOT);
        if (!name.matches("((" + Snapshot.TEAM + ")?[a-z0-9_-]+(:[a-z0-9._-]+)?)?")) {
            throw new ApiError(400, "Invalid name: " + name);
        }
        return new Reply(201, Views.snapshot(sandboxes.snapshot(call.id(), name)));
    }

    private Reply findTemplate(Call call) {
        return new Reply(200, Json.object().put("templateID", template(call)).put("public", false));
    }

    private Reply listTags(Call call) {
        template(call);
        ObjectNode tag = Json.object()
                .put("tag", "default")
                .put("buildID", script.templateBuild().toString())
                .put("createdAt", Instant.EPOCH.toString());
        return new Reply(200, tag.arrayNode().add(tag));
    }

    private Reply buildStatus(Call call) {
        ObjectNode status = Json.object()
                .put("templateID", template(call))
                .put("buildID", script.templateBuild().toString())
                .put("status", "ready");
        status.putArray("logs");
        status.putArray("logEntries");
        return new Reply(200, status);
    }

    private String template(Call call) {
        String name = call.id().replaceFirst(":default$", "");
        if (!config.templates().contains(name)) {
            throw new ApiError(404, "template '" + name + "' not found");
        }
        return name;
    }

    private Reply deleteSnapshot(Call call) throws IOException {
        sandboxes.deleteSnapshot(call.id());
        return Reply.NO_CONTENT;
    }
}
