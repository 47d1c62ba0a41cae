package dev.pawl.dev.upgrade;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import java.util.Map;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import tools.jackson.databind.JsonNode;

/** Uses one API node with one key. A path that starts with ~NAME is beneath that project, and any other beneath /v1. */
public record Caller(int port, int gatewayPort, String key) {
    public Caller withKey(String other) {
        return new Caller(port, gatewayPort, other);
    }

    public Call call(String method, String path, Object body) {
        return Call.of(method, "/v1" + path.replaceFirst("^~", "/projects/"), key, body);
    }

    public JsonNode get(String path) {
        return send(call("GET", path, null));
    }

    /** Returns as soon as the request is stored. */
    public JsonNode submit(String method, String path, Object body) {
        return send(call(method, path, body));
    }

    /** Waits for the work that the call starts, or names. */
    public JsonNode await(String method, String path, Object body) {
        return send(call(method, path, body).waiting(App.PATIENCE.toSeconds()));
    }

    public JsonNode build(String project, Map<String, String> files) {
        return await("POST", "~" + project + "/builds", Map.of("files", App.files(files)));
    }

    /** For a call that must succeed. */
    public JsonNode send(Call call) {
        return Reply.to(request(call)).json();
    }

    public Request.Builder request(Call call) {
        MediaType type = MediaType.get(call.base64() == null ? "application/json" : "application/octet-stream");
        return new Request.Builder()
                .url("http://127.0.0.1:" + port + call.path())
                .headers(Headers.of(call.headers()))
                .header("Authorization", "Bearer " + call.key())
                .method(call.method(), call.method().equals("GET") ? null : RequestBody.create(call.body(), type));
    }

    /** Opens a preview's or a service's URL through this node's gateway. */
    public Reply visit(JsonNode url, String path) {
        return Reply.to(new Request.Builder()
                .url(HttpUrl.get(url.asString())
                        .newBuilder()
                        .port(gatewayPort)
                        .encodedPath(path)
                        .build()));
    }
}
