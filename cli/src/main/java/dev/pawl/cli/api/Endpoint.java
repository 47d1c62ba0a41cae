package dev.pawl.cli.api;

import dev.pawl.cli.CliException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import okhttp3.HttpUrl;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Where the API is, and the key to it. */
public record Endpoint(HttpUrl url, String key) {

    public static Endpoint find(Map<String, String> environment) {
        String url = environment.getOrDefault("PAWL_API_URL", "").strip();
        String key = environment.getOrDefault("PAWL_API_KEY", "").strip();
        if (!url.isEmpty()) {
            // The key of bin/dev is never sent to another server.
            if (key.isEmpty()) {
                throw new CliException("PAWL_API_URL is set, so set PAWL_API_KEY too.");
            }
            return of(url, key);
        }
        JsonNode dev = readDevFile(home(environment).resolve("dev.json"));
        return of(
                dev.path("apiUrl").asString(""),
                key.isEmpty() ? dev.path("apiKey").asString("") : key);
    }

    /** The folder in which bin/dev keeps its state. */
    public static Path home(Map<String, String> environment) {
        return Path.of(environment.getOrDefault("PAWL_HOME", ".pawl"));
    }

    private static JsonNode readDevFile(Path file) {
        if (!Files.exists(file)) {
            throw new CliException.Unreachable(
                    "Pawl is not running: there is no " + file
                            + ". Start bin/dev, or set PAWL_API_URL and PAWL_API_KEY.",
                    null);
        }
        try {
            return Json.MAPPER.readTree(file);
        } catch (JacksonException e) {
            throw new CliException.Unreachable("Cannot read " + file + ". Is bin/dev running, and as this user?", e);
        }
    }

    private static Endpoint of(String url, String key) {
        HttpUrl parsed = HttpUrl.parse(url);
        if (parsed == null) {
            throw new CliException("The API's URL must look like https://host:port, and is \"" + url + "\".");
        }
        if (!key.matches("\\p{Graph}+")) {
            throw new CliException("The API key is empty, or holds a character that no key has.");
        }
        return new Endpoint(parsed, key);
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
