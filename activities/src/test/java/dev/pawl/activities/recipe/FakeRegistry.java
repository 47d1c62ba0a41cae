package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** An npm registry on loopback. */
final class FakeRegistry implements AutoCloseable {
    final List<String> requests = new CopyOnWriteArrayList<>();
    final AtomicInteger downloadsToDrop = new AtomicInteger();

    private final Map<String, byte[]> bodies = new ConcurrentHashMap<>();
    private final Map<String, ObjectNode> packuments = new ConcurrentHashMap<>();
    private final HttpServer server;
    private final String url;

    FakeRegistry() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        url = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    String url() {
        return url;
    }

    /** {@code fields} are further fields of the package's package.json, written with single quotes. */
    void publish(String name, String version, String fields) throws IOException, NoSuchAlgorithmException {
        ObjectNode manifest = JsonMapper.shared()
                .readTree("{" + fields.replace('\'', '"') + "}")
                .asObject();
        byte[] archive = archive(
                manifest.put("name", name).put("version", version).toString().getBytes(UTF_8));
        String path = name + "/-/" + name + "-" + version + ".tgz";
        byte[] digest = MessageDigest.getInstance("SHA-512").digest(archive);
        manifest.put("hasInstallScript", manifest.has("scripts"))
                .putObject("dist")
                .put("tarball", url + path)
                .put("integrity", "sha512-" + Base64.getEncoder().encodeToString(digest));

        ObjectNode packument =
                packuments.computeIfAbsent(name, key -> manifest.objectNode().put("name", key));
        packument.withObjectProperty("versions").set(version, manifest);
        packument.withObjectProperty("time").put(version, "2020-01-01T00:00:00Z");
        packument.withObjectProperty("dist-tags").put("latest", version);
        bodies.put("/" + path, archive);
        bodies.put("/" + name, packument.toString().getBytes(UTF_8));
    }

    private static byte[] archive(byte[] manifest) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes))) {
            TarArchiveEntry entry = new TarArchiveEntry("package/package.json");
            entry.setSize(manifest.length);
            entry.setModTime(0);
            tar.putArchiveEntry(entry);
            tar.write(manifest);
            tar.closeArchiveEntry();
        }
        return bytes.toByteArray();
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        requests.add(path);
        byte[] body = bodies.getOrDefault(path, "{\"error\":\"Not found\"}".getBytes(UTF_8));
        exchange.getResponseHeaders().add("Content-Type", "application/json");
        exchange.sendResponseHeaders(bodies.containsKey(path) ? 200 : 404, body.length);
        if (path.endsWith(".tgz") && downloadsToDrop.getAndDecrement() > 0) {
            exchange.getResponseBody().write(body, 0, 20);
            exchange.getResponseBody().flush();
            throw new IOException("The server closes the connection of a handler that throws");
        }
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
