package dev.pawl.cli;

import dev.pawl.cli.SourceFolder.SourceFile;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import okhttp3.ConnectionSpec;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Calls Pawl's API. An {@link IOException} means that trying again can help; a {@link CliException} is a refusal.
 */
final class ApiClient implements AutoCloseable {
    private static final MediaType JSON = MediaType.get("application/json");
    private static final Duration SILENCE = Duration.ofSeconds(60);

    private final Endpoint endpoint;
    private final OkHttpClient http;

    ApiClient(Endpoint endpoint) {
        this.endpoint = endpoint;
        // Loading TLS is a large part of a short run.
        var transport = endpoint.url().isHttps() ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT;
        this.http = new OkHttpClient.Builder()
                .connectionSpecs(List.of(transport))
                .followRedirects(false)
                .readTimeout(SILENCE)
                .writeTimeout(SILENCE)
                .build();
    }

    /** Stores the files as the project's whole next version, and returns its build. */
    JsonNode startBuild(String project, List<SourceFile> files) throws IOException {
        byte[] body = Json.MAPPER.writeValueAsBytes(Map.of("files", files, "replace", true));
        return json(new Request.Builder()
                .url(url(project, "builds").build())
                // OkHttp may send the request again on a new connection.
                .header("Idempotency-Key", UUID.randomUUID().toString())
                .post(RequestBody.create(body, JSON)));
    }

    JsonNode getBuild(String project, long version) throws IOException {
        return json(new Request.Builder().url(url(project, "builds/" + version).build()));
    }

    /** Passes on a build's events, from the one after {@code lastEventId}, until the server closes the stream. */
    void streamEvents(String project, long version, @Nullable String lastEventId, Consumer<Event> listener)
            throws IOException {
        var request = new Request.Builder()
                .url(url(project, "events")
                        .addQueryParameter("version", Long.toString(version))
                        .build())
                .header("Accept", "text/event-stream, application/problem+json");
        if (lastEventId != null) {
            request.header("Last-Event-ID", lastEventId);
        }
        try (Response response = send(request)) {
            Event event;
            while ((event = Event.read(response.body().source())) != null) {
                listener.accept(event);
            }
        }
    }

    CliException unreachable(IOException cause) {
        return new CliException(
                "No answer from Pawl at " + endpoint + " (" + cause.getMessage() + "). Is it running?", cause);
    }

    private HttpUrl.Builder url(String project, String path) {
        return endpoint.url()
                .newBuilder()
                .addPathSegments("v1/projects")
                .addPathSegment(project)
                .addPathSegments(path);
    }

    private JsonNode json(Request.Builder request) throws IOException {
        try (Response response = send(request)) {
            return parse(response);
        }
    }

    private Response send(Request.Builder request) throws IOException {
        Response response = http.newCall(request.header("Authorization", "Bearer " + endpoint.key())
                        .build())
                .execute();
        if (response.isSuccessful()) {
            return response;
        }
        try (response) {
            if (response.code() >= 500) {
                throw new IOException("HTTP " + response.code());
            }
            JsonNode problem = parse(response);
            throw new CliException("%s (%s)"
                    .formatted(
                            problem.path("detail").asString("The API refused the request."),
                            problem.path("code").asString("HTTP " + response.code())));
        }
    }

    private JsonNode parse(Response response) throws IOException {
        try {
            return Json.MAPPER.readTree(response.body().bytes());
        } catch (JacksonException e) {
            throw new CliException(endpoint + " does not answer like Pawl's API (HTTP " + response.code() + ").", e);
        }
    }

    @Override
    public void close() {
        http.connectionPool().evictAll();
    }
}
