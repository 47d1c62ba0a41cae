package dev.pawl.dev.upgrade;

import dev.pawl.dev.e2e.Stack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.Response;
import okio.BufferedSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A call and its reply. A stream is kept as a list of its events, and a download as its type and hash. */
record Exchange(Call call, int status, JsonNode reply) {
    private static final JsonMapper JSON = JsonMapper.shared();

    static Exchange with(Caller caller, Call call) {
        try (Response response =
                Stack.HTTP.newCall(caller.request(call).build()).execute()) {
            String type = response.header("Content-Type", "");
            BufferedSource body = response.body().source();
            JsonNode reply;
            if (type.startsWith("text/event-stream")) {
                reply = events(body, call.lastEvent());
            } else if (type.contains("json")) {
                reply = JSON.readTree(body.readByteArray());
            } else {
                reply = JSON.createObjectNode()
                        .put("type", type)
                        .put("sha256", body.readByteString().sha256().hex());
            }
            return new Exchange(call, response.code(), reply);
        } catch (IOException e) {
            throw new UncheckedIOException(call.path(), e);
        }
    }

    /** Without the sentences of a refusal or a tool, which are not stored and may be reworded. */
    Exchange withoutProse() {
        return reply instanceof ObjectNode object
                ? new Exchange(call, status, object.deepCopy().remove(List.of("text", "title", "detail")))
                : this;
    }

    /** What a later reply to the same call has lost or changed. It may have more fields. */
    Stream<String> differences(Exchange later) {
        String name = call.method() + " " + call.path() + " " + call.headers() + " ";
        return status == later.status
                ? differences(name, reply, later.reply)
                : Stream.of(name + "was " + status + ", and is " + later.status + " " + later.reply);
    }

    private static Stream<String> differences(String place, JsonNode was, JsonNode is) {
        if (was.isObject() && is.isObject()) {
            return was.propertyNames().stream()
                    .flatMap(name -> differences(place + "/" + name, was.path(name), is.path(name)));
        }
        if (was.isArray() && is.isArray() && was.size() == is.size()) {
            return IntStream.range(0, was.size())
                    .boxed()
                    .flatMap(index -> differences(place + "/" + index, was.path(index), is.path(index)));
        }
        return was.equals(is)
                ? Stream.empty()
                : Stream.of(place + " was " + was + ", and is " + (is.isMissingNode() ? "missing" : is));
    }

    private static JsonNode events(BufferedSource stream, String lastEvent) throws IOException {
        stream.timeout().deadline(30, TimeUnit.SECONDS);
        ArrayNode events = JSON.createArrayNode();
        ObjectNode event = JSON.createObjectNode();
        for (String line = stream.readUtf8Line(); line != null; line = stream.readUtf8Line()) {
            String[] field = line.split(": ?", 2);
            switch (field[0]) {
                case "id", "event" -> event.put(field[0], field[1]);
                case "data" -> event.set("data", JSON.readTree(field[1]));
                default -> {}
            }
            if (line.isEmpty() && event.has("data")) {
                events.add(event);
                if (event.path("id").asString("").equals(lastEvent)) {
                    break;
                }
                event = JSON.createObjectNode();
            }
        }
        return events;
    }
}
