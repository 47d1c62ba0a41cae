package dev.pawl.e2b.client;

import dev.pawl.e2b.client.E2bException.Kind;
import dev.pawl.e2b.client.internal.ControlPlane;
import dev.pawl.e2b.client.internal.Json;
import dev.pawl.e2b.client.internal.Transport;
import dev.pawl.e2b.client.internal.Transport.Delivery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.ByteString;
import tools.jackson.databind.JsonNode;

/** Builds the team's templates, with no need for Docker. */
public final class Templates {
    /** A build that goes on at E2B. */
    public record Build(String templateId, String buildId) {}

    public enum Status {
        BUILDING,
        READY,
        FAILED
    }

    /**
     * How far a build is.
     *
     * @param log the next lines, 100 at most
     * @param reason why it failed, or empty
     */
    public record Progress(Status status, List<String> log, String reason) {}

    private final ControlPlane api;
    private final Transport transport;

    Templates(ControlPlane api, Transport transport) {
        this.api = api;
        this.transport = transport;
    }

    /** Whether the team has a finished build of this name. */
    public boolean isReady(String name) {
        try {
            // With no tag, E2B says yes even if every build has failed.
            String tagged = name.contains(":") ? name : name + ":default";
            return api.send(api.request("templates", "aliases", tagged), Delivery.IDEMPOTENT, Response::isSuccessful);
        } catch (E2bException e) {
            if (e.kind() == Kind.NOT_FOUND) {
                return false;
            }
            throw e;
        }
    }

    /** The id of the last build that was begun under this name. Empty if E2B does not say, as for another team's template. */
    public Optional<String> latestBuild(String name) {
        String[] nameAndTag = (name + ":default").split(":");
        try {
            return api.send(api.request("templates", nameAndTag[0], "tags"), Delivery.IDEMPOTENT, Transport::readJson)
                    .valueStream()
                    .filter(tag -> nameAndTag[1].equals(Json.optional(tag, "tag")))
                    .map(tag -> Json.required(tag, "buildID"))
                    .findFirst();
        } catch (E2bException e) {
            if (e.retryable()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** While it is, new sandboxes still get the build before. */
    public boolean isBuilding(String name, String buildId) {
        JsonNode alias = api.send(api.request("templates", "aliases", name), Delivery.IDEMPOTENT, Transport::readJson);
        return progress(new Build(Json.required(alias, "templateID"), buildId), 0)
                        .status()
                == Status.BUILDING;
    }

    /** Uploads the files and starts a build. New sandboxes get it once it is ready. */
    public Build start(TemplateSpec spec) {
        RequestBody wanted =
                Json.body(Map.of("name", spec.name(), "cpuCount", spec.cpuCount(), "memoryMB", spec.memoryMb()));
        JsonNode made =
                api.send(api.request("v3", "templates").post(wanted), Delivery.AT_MOST_ONCE, Transport::readJson);
        Build build = new Build(Json.required(made, "templateID"), Json.required(made, "buildID"));
        RequestBody recipe = Json.body(Map.of(
                "fromImage", spec.image(),
                "steps", spec.steps().stream().map(step -> prepare(build, step)).toList(),
                "startCmd", spec.startCommand(),
                "readyCmd", spec.readyCommand()));
        api.send(
                api.request("v2", "templates", build.templateId(), "builds", build.buildId())
                        .post(recipe),
                Delivery.AT_MOST_ONCE,
                Response::code);
        return build;
    }

    public Progress progress(Build build, int linesRead) {
        HttpUrl.Builder url = api.url("templates", build.templateId(), "builds", build.buildId(), "status")
                .addQueryParameter("logsOffset", Integer.toString(linesRead))
                .addQueryParameter("level", "info");
        JsonNode info = api.send(api.request(url), Delivery.IDEMPOTENT, Transport::readJson);
        return new Progress(
                switch (Json.required(info, "status")) {
                    case "ready" -> Status.READY;
                    case "error" -> Status.FAILED;
                    default -> Status.BUILDING;
                },
                info.path("logEntries")
                        .valueStream()
                        .map(entry -> entry.path("message").asString(""))
                        .toList(),
                info.at("/reason/message").asString(""));
    }

    private Map<String, ?> prepare(Build build, TemplateSpec.Step step) {
        return switch (step) {
            case TemplateSpec.Run run -> Map.of("type", "RUN", "args", List.of(run.command(), run.user()));
            case TemplateSpec.Copy copy ->
                Map.of(
                        "type",
                        "COPY",
                        "args",
                        List.of(copy.source(), copy.target()),
                        "filesHash",
                        upload(build, copy.archive()));
        };
    }

    private String upload(Build build, ByteString archive) {
        String hash = archive.sha256().hex();
        JsonNode place = api.send(
                api.request("templates", build.templateId(), "files", hash), Delivery.IDEMPOTENT, Transport::readJson);
        if (!place.path("present").asBoolean(false)) {
            // The URL is signed, and may be another company's, so it gets no key and no header that it did not ask for.
            Request.Builder put =
                    new Request.Builder().url(Json.required(place, "url")).put(RequestBody.create(archive, null));
            place.path("headers").forEachEntry((name, value) -> put.header(name, value.asString()));
            transport.send(put.build(), Delivery.IDEMPOTENT, Transport.REQUEST_LIMIT, Response::code);
        }
        return hash;
    }
}
