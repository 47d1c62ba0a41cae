package dev.pawl.cli.api;

import java.io.IOException;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One server-sent event. */
public record Event(@Nullable String id, String name, JsonNode data) {

    /** Returns the stream's next event, or null at its end. An event that was cut short is dropped. */
    static @Nullable Event read(BufferedSource stream) throws IOException {
        String id = null;
        String name = "";
        var data = new StringBuilder();
        while (stream.indexOf((byte) '\n') >= 0) {
            String line = stream.readUtf8LineStrict();
            if (line.isEmpty() && !data.isEmpty()) {
                return new Event(id, name, Json.MAPPER.readTree(data.toString()));
            }
            String[] field = line.split(": ?", 2);
            String value = field.length == 2 ? field[1] : "";
            switch (field[0]) {
                case "id" -> id = value;
                case "event" -> name = value;
                case "data" -> data.append(value).append('\n');
                default -> {} // A comment, sent to keep the connection open.
            }
        }
        return null;
    }
}
