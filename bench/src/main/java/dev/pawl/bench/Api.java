package dev.pawl.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.util.List;
import java.util.Map;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Pawl's HTTP API, as one tenant. Paths follow {@code /v1/projects}. */
final class Api {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final MediaType JSON_TYPE = MediaType.get("application/json");

    /** Every host is on this machine, and not every resolver knows that of names under localhost. */
    private static final OkHttpClient HTTP = new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .dns(name -> List.of(InetAddress.getLoopbackAddress()))
            .followRedirects(false)
            .readTimeout(Waits.LIMIT.plusSeconds(10))
            .build();

    private final String url;
    private final String key;

    Api(String url, String key) {
        this.url = url;
        this.key = key;
    }

    /** The body of a change. It is made before the clock starts. */
    static byte[] change(Map<String, byte[]> files, boolean build) {
        List<?> entries = files.entrySet().stream()
                .map(file -> Map.of("path", file.getKey(), "content", file.getValue(), "encoding", "base64"))
                .toList();
        return JSON.writeValueAsBytes(Map.of("files", entries, "build", build));
    }

    /** Returns when the work has ended. */
    JsonNode post(String path, byte[] body) {
        return JSON.readTree(send(request(path)
                .header("Prefer", "wait=" + Waits.LIMIT.toSeconds())
                .post(RequestBody.create(body, JSON_TYPE))));
    }

    /** Returns when the request is stored. */
    void submit(String path, byte[] body) {
        send(request(path).post(RequestBody.create(body, JSON_TYPE)));
    }

    void patch(String path, Map<String, ?> settings) {
        send(request(path).patch(RequestBody.create(JSON.writeValueAsBytes(settings), JSON_TYPE)));
    }

    JsonNode get(String path) {
        return JSON.readTree(download(path));
    }

    byte[] download(String path) {
        return send(request(path));
    }

    /** The caller closes the reply. */
    Response open(String path) {
        return open(request(path));
    }

    void delete(String path) {
        send(request(path).delete());
    }

    static byte[] send(Request.Builder request) {
        try (Response response = open(request)) {
            return response.body().bytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Response open(Request.Builder request) {
        try {
            Response response = HTTP.newCall(request.build()).execute();
            if (!response.isSuccessful()) {
                throw new IllegalStateException(String.format(
                        "%s answered %d: %.300s",
                        response.request().url().encodedPath(),
                        response.code(),
                        response.body().string()));
            }
            return response;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Request.Builder request(String path) {
        return new Request.Builder().url(url + "/v1/projects" + path).header("Authorization", "Bearer " + key);
    }
}
