package dev.pawl.e2b.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.e2b.local.jail.Machine;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One sandbox, seen through {@link Api}. */
record TestSandbox(Api api, String id, String token) {
    Api.Answer control(String action, String body) {
        return api.call("POST", "/sandboxes/" + id + "/" + action, body);
    }

    Api.Answer info() {
        return api.get("/sandboxes/" + id);
    }

    String state() {
        return info().json().path("state").asString("gone");
    }

    Api.Answer pause() {
        return control("pause", "");
    }

    Api.Answer connect() {
        return control("connect", "{'timeout':60}");
    }

    String snapshot(String body) {
        Api.Answer answer = control("snapshots", body);
        assertThat(answer.status()).as(answer.text()).isEqualTo(201);
        return answer.json().path("snapshotID").asString();
    }

    Api.Answer kill() {
        return api.call("DELETE", "/sandboxes/" + id, "");
    }

    Api.Answer request(int port, String method, String path, byte[] body, String... headers) {
        List<String> all =
                new ArrayList<>(List.of("E2b-Sandbox-Id", id, "E2b-Sandbox-Port", "" + port, "X-Access-Token", token));
        all.addAll(List.of(headers));
        return api.send(method, path, body, all);
    }

    Api.Answer visit(int port, String path) {
        return request(port, "GET", path, new byte[0]);
    }

    Api.Answer upload(String path, String content) {
        return request(
                Machine.ENVD_PORT,
                "POST",
                "/files?path=" + path,
                content.getBytes(UTF_8),
                "Content-Type",
                "application/octet-stream");
    }

    Api.Answer download(String path) {
        return visit(Machine.ENVD_PORT, "/files?path=" + path);
    }

    Api.Answer start(String command, String... headers) {
        byte[] message = Json.MAPPER.writeValueAsBytes(
                Map.of("stdin", false, "process", Map.of("cmd", "/bin/bash", "args", List.of("-l", "-c", command))));
        byte[] frame = ByteBuffer.allocate(5 + message.length)
                .put((byte) 0)
                .putInt(message.length)
                .put(message)
                .array();
        String[] all = Stream.concat(Stream.of("Content-Type", "application/connect+json"), Stream.of(headers))
                .toArray(String[]::new);
        return request(Machine.ENVD_PORT, "POST", "/process.Process/Start", frame, all);
    }

    /** Returns the output of a command that must succeed. */
    String run(String command) {
        List<JsonNode> frames = start("exec 2>&1; " + command).frames();
        String output = frames.stream()
                .map(frame -> new String(
                        Base64.getDecoder()
                                .decode(frame.at("/event/data/stdout").asString("")),
                        UTF_8))
                .collect(Collectors.joining());
        assertThat(frames.get(frames.size() - 2).at("/event/end/status").asString(""))
                .as(output)
                .isEqualTo("exit status 0");
        return output.strip();
    }

    /** Returns the new process group. */
    String runInBackground(String command) {
        return run("setsid " + command + " >background.log 2>&1 & echo $!");
    }
}
