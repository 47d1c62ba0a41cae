package dev.pawl.e2b.local;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** One server for a test class, emptied after each test. */
abstract class SharedServer {
    static LocalE2b server;
    static Api api;

    @BeforeAll
    static void startServer(@TempDir Path folder) {
        // Private, with spaces and separators, and too deep for a socket's path.
        server = LocalE2b.start(LocalE2bConfig.in(folder.resolve("a b,c:d").resolve("deep".repeat(30))));
        api = Api.of(server);
    }

    @AfterEach
    void removeEverything() {
        server.script().reset();
        server.sandboxIds().forEach(id -> api.call("DELETE", "/sandboxes/" + id, ""));
        server.snapshotIds().forEach(id -> api.call("DELETE", "/templates/" + id.replace("/", "%2F"), ""));
        server.script().clearRequests();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }
}
