package dev.pawl.dev.e2e;

import static dev.pawl.dev.e2e.App.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Files to build, and changes made of them. */
public final class Sources {
    public static final Path ROOT = Path.of(System.getProperty("pawl.root"));

    private Sources() {}

    /** An example's files, without what a developer's own run may have left there. */
    public static Map<String, String> example(String name) throws IOException {
        Path folder = ROOT.resolve("examples").resolve(name);
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(Files::isRegularFile).toList()) {
                String path = folder.relativize(file).toString();
                if (!path.matches("(node_modules|dist|\\.next)/.*")) {
                    contents.put(path, Files.readString(file));
                }
            }
        }
        return contents;
    }

    /** These files, and more as pairs of path and content. */
    public static Map<String, String> with(Map<String, String> contents, String... more) {
        Map<String, String> all = new TreeMap<>(contents);
        for (int i = 0; i < more.length; i += 2) {
            all.put(more[i], more[i + 1]);
        }
        return all;
    }

    /** An app with no dependencies, whose handler has {@code request}, {@code response} and {@code html(text)}. */
    public static Map<String, String> server(String handler) {
        return Map.of(
                "package.json", "{\"scripts\": {\"start\": \"node server.js\"}}", "server.js", """
                require('http').createServer((request, response) => {
                  const html = (text) => response.setHeader('content-type', 'text/html; charset=utf-8').end(text);
                  %s
                }).listen(process.env.PORT);
                """.formatted(handler));
    }

    public static Map<String, String> binary(String path, byte[] content) {
        return Map.of("path", path, "content", Base64.getEncoder().encodeToString(content), "encoding", "base64");
    }

    public static Map<String, ?> onLive(Map<String, String> contents) {
        return Map.of("base", "live", "files", files(contents));
    }

    public static Map<String, ?> replacing(Map<String, String> contents) {
        return Map.of("replace", true, "files", files(contents));
    }
}
