package dev.pawl.dev.upgrade;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** One small server, as a project's app and as its services. At /facts it tells the secrets that it was given. */
final class SampleApp {
    static final String APP_SECRET = "secret-of-the-app";
    static final String SERVICE_SECRET = "secret-of-a-service";
    static final String GREETING = "secret-in-a-header secret-in-a-body";

    /** One in each sandbox. */
    static final List<Map<String, ?>> SERVICES = List.of(service("preview", 6060), service("workspace", 6061));

    private static final String SERVER = """
            const facts = { pid: process.pid, secret: process.env.SECRET };
            require('http').createServer(async (request, response) => {
              if (request.url === '/exit') setTimeout(process.exit, 50);
              if (request.url === '/greet') facts.greeting = `${request.headers.authorization} ${await request.toArray()}`;
              if (request.url === '/facts') return response.end(JSON.stringify(facts));
              response.setHeader('content-type', 'text/html').end(require('fs').readFileSync('page.html'));
            }).listen(process.env.PORT, () => console.log('listening'));
            """;

    private SampleApp() {}

    /** Its files, and more as pairs of path and content. */
    static Map<String, String> files(String page, String... more) {
        Map<String, String> files = new TreeMap<>(Map.of(
                "package.json", "{\"scripts\": {\"start\": \"node server.js\"}}",
                "server.js", SERVER,
                "page.html", page));
        for (int i = 0; i < more.length; i += 2) {
            files.put(more[i], more[i + 1]);
        }
        return files;
    }

    private static Map<String, ?> service(String sandbox, int port) {
        Map<String, ?> onHealthy = Map.of(
                "path", "/greet", "headers", Map.of("Authorization", "secret-in-a-header"), "body", "secret-in-a-body");
        return Map.ofEntries(
                Map.entry("name", "in-" + sandbox),
                Map.entry("sandbox", sandbox),
                Map.entry("command", "node server.js"),
                Map.entry("port", port),
                Map.entry("healthPath", "/facts"),
                Map.entry("env", Map.of("SECRET", SERVICE_SECRET)),
                Map.entry("onHealthy", onHealthy));
    }
}
