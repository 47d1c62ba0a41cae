package dev.pawl.cli.api;

import static java.util.Objects.requireNonNull;

import dev.pawl.cli.CliException;
import dev.pawl.cli.CliException.Refused;
import dev.pawl.cli.CliException.Unreachable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import okhttp3.ConnectionSpec;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Calls Pawl's API, and waits when the API asks it to. A call that fails throws a {@link CliException}. */
public final class ApiClient implements AutoCloseable {
    private static final MediaType JSON = MediaType.get("application/json");
    private static final Duration SILENCE = Duration.ofSeconds(60);
    private static final long MOST_SECONDS_TO_WAIT = 120;

    private interface Reader<T> {
        T read(Response response) throws IOException;
    }

    private final Map<String, String> environment;
    private final Consumer<String> notes;
    private final OkHttpClient http;

    public ApiClient(Map<String, String> environment, Consumer<String> notes) {
        this.environment = environment;
        this.notes = notes;
        // Loading TLS is a large part of a short run.
        var transport =
                Endpoint.find(environment).url().isHttps() ? ConnectionSpec.MODERN_TLS : ConnectionSpec.CLEARTEXT;
        this.http = new OkHttpClient.Builder()
                .connectionSpecs(List.of(transport))
                .followRedirects(false)
                .readTimeout(SILENCE)
                .writeTimeout(SILENCE)
                .build();
    }

    public JsonNode get(Route route) {
        return call(route, new Request.Builder(), ApiClient::parse);
    }

    /** The server holds the reply back for a while, if what it is about has not ended. */
    public JsonNode getWhenDone(Route route) {
        return call(route, new Request.Builder().header("Prefer", "wait=" + SILENCE.toSeconds() / 2), ApiClient::parse);
    }

    public JsonNode post(Route route, Object body) {
        var request = new Request.Builder()
                // OkHttp may send the request again on a new connection.
                .header("Idempotency-Key", UUID.randomUUID().toString())
                .post(RequestBody.create(Json.MAPPER.writeValueAsBytes(body), JSON));
        return call(route, request, ApiClient::parse);
    }

    public JsonNode delete(Route route) {
        return call(route, new Request.Builder().delete(null), ApiClient::parse);
    }

    public void download(Route route, Path file) {
        call(route, new Request.Builder(), response -> {
            try {
                Files.createDirectories(requireNonNull(file.getParent()));
                return Files.copy(response.body().byteStream(), file);
            } catch (FileSystemException e) {
                throw new CliException("Cannot write " + file + ": " + e, e);
            }
        });
    }

    /** Passes on events, from the one after {@code lastEventId}, until the server closes the stream. */
    void stream(Route route, @Nullable String lastEventId, Consumer<Event> listener) {
        var request = new Request.Builder().header("Accept", "text/event-stream, application/problem+json");
        if (lastEventId != null) {
            request.header("Last-Event-ID", lastEventId);
        }
        call(route, request, response -> {
            Event event;
            while ((event = Event.read(response.body().source())) != null) {
                listener.accept(event);
            }
            return true;
        });
    }

    private <T> T call(Route route, Request.Builder request, Reader<T> reader) {
        // Found each time, since a bin/dev that restarts may take another port.
        Endpoint endpoint = Endpoint.find(environment);
        request.url(route.at(endpoint.url())).header("Authorization", "Bearer " + endpoint.key());
        try (Response response = sendWhenWelcome(request.build())) {
            if (response.isSuccessful()) {
                return reader.read(response);
            }
            if (response.code() >= 500) {
                throw new IOException("HTTP " + response.code());
            }
            JsonNode problem = parse(response);
            throw new Refused(
                    response.code(),
                    problem.path("code").asString("HTTP " + response.code()),
                    problem.path("detail").asString("The API refused the request."));
        } catch (IOException e) {
            throw new Unreachable(
                    "No answer from Pawl at " + endpoint + " (" + e.getMessage() + "). Is it running?", e);
        } catch (JacksonException e) {
            throw new CliException(endpoint + " does not answer like Pawl's API.", e);
        }
    }

    private Response sendWhenWelcome(Request request) throws IOException {
        long waited = 0;
        while (true) {
            Response response = http.newCall(request).execute();
            long seconds = retryAfter(response);
            waited += seconds;
            if (seconds == 0 || waited > MOST_SECONDS_TO_WAIT) {
                return response;
            }
            response.close();
            notes.accept("Pawl is at a limit, and asks to wait " + seconds + " s.");
            try {
                Thread.sleep(seconds * 1000);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new InterruptedIOException("interrupted");
            }
        }
    }

    /** The seconds after which to send the request again, or 0 if the reply stands. */
    private static long retryAfter(Response response) {
        String header = response.header("Retry-After");
        boolean later = response.code() == 429 || response.code() == 503;
        return later && header != null && header.matches("[0-9]{1,9}") ? Math.max(1, Long.parseLong(header)) : 0;
    }

    private static JsonNode parse(Response response) throws IOException {
        return Json.MAPPER.readTree(response.body().bytes());
    }

    @Override
    public void close() {
        http.dispatcher().cancelAll();
        http.connectionPool().evictAll();
    }
}
