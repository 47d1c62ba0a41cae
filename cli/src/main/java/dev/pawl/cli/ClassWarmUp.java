package dev.pawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.eclipse.jgit.util.FileUtils;

/**
 * Loads the classes that a real run needs, so that bin/pawl can have the JVM archive them. For that it runs a few
 * commands against a listener of its own.
 */
public final class ClassWarmUp {
    /** Passes for a project, a listing and a build. */
    private static final String REPLY = """
            {"id": "a", "project": "a", "version": 1, "headVersion": 1, "status": "ready", "state": "running",
             "createdAt": "2026-01-01T00:00:00Z", "updatedAt": "2026-01-01T00:00:00Z", "files": [],
             "steps": [{"name": "start", "status": "done", "durationMs": 1}]}""";

    private ClassWarmUp() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createTempDirectory("pawl-rehearsal");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        try {
            server.createContext("/", ClassWarmUp::answer);
            server.start();
            Files.writeString(folder.resolve(".gitignore"), "dist/\n*.log\n");
            var environment = Map.of(
                    "PAWL_API_URL",
                    "http://127.0.0.1:" + server.getAddress().getPort(),
                    "PAWL_API_KEY",
                    "none",
                    "PAWL_HOME",
                    folder.resolve(".pawl").toString());
            Pawl.commandLine(environment).execute("--help");
            Pawl.commandLine(environment).execute("status", "a");
            Pawl.commandLine(environment).execute("build", folder.toString());
            Pawl.commandLine(environment).execute("build", folder.toString(), "--json");
        } finally {
            server.stop(0);
            FileUtils.delete(folder.toFile(), FileUtils.RECURSIVE);
        }
    }

    private static void answer(HttpExchange exchange) throws IOException {
        byte[] body = REPLY.getBytes(UTF_8);
        try (exchange) {
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
