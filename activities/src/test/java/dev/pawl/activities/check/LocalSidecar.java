package dev.pawl.activities.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.activities.diagnosis.ProcessLogs;
import dev.pawl.activities.recipe.Project;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.sandbox.CheckRequest;
import dev.pawl.core.sandbox.ServerRequest;
import dev.pawl.core.sandbox.ServerState;
import dev.pawl.core.sandbox.SidecarBundle;
import dev.pawl.core.sandbox.SidecarClient;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.e2b.client.PortReply;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** The real sidecar and its Chromium, on loopback, with a project and a server that a test controls. */
final class LocalSidecar implements AutoCloseable {
    static final Duration LIMIT = Duration.ofSeconds(30);
    static final OkHttpClient HTTP =
            new OkHttpClient.Builder().followRedirects(false).readTimeout(LIMIT).build();
    private static final String TOKEN = "control-token";

    final SidecarClient sidecar;
    final int frontPort;
    final int controlPort;
    final int appPort = freePort();
    private final Path project;
    private final Path state;
    private final Process process;
    private Process server;
    private long epoch;
    private Project files = Project.EMPTY;
    String frontEnd;
    String base = "";

    LocalSidecar(Path home) throws IOException {
        project = Files.createDirectories(home.resolve("project"));
        state = Files.createDirectories(home.resolve(".pawl"));
        Files.write(state.resolve("sidecar.mjs"), SidecarBundle.bytes());
        Files.writeString(state.resolve("sidecar.token"), TOKEN);
        ProcessBuilder builder = new ProcessBuilder("node", state + "/sidecar.mjs")
                .redirectError(state.resolve("sidecar.log").toFile());
        builder.environment()
                .putAll(Map.of(
                        "HOME", home.toString(),
                        "PAWL_ADDRESS", "127.0.0.1",
                        "PAWL_FRONT_PORT", "0",
                        "PAWL_CONTROL_PORT", "0",
                        "PAWL_PATIENCE_MS", "300",
                        "PAWL_BROWSER_ARGS",
                                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"));
        process = builder.start();
        String[] words = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))
                .readLine()
                .split(" ");
        frontPort = Integer.parseInt(words[2]);
        controlPort = Integer.parseInt(words[4]);
        sidecar = withToken(TOKEN);
    }

    SidecarClient withToken(String token) {
        return new SidecarClient(this::send, token);
    }

    /** Begins the next trial. */
    long hold() {
        assertThat(sidecar.hold(++epoch)).isTrue();
        return epoch;
    }

    void release() {
        assertThat(sidecar.release(epoch)).isTrue();
    }

    /** Makes these the project's only files, and checks them. */
    CheckResult check(Map<String, String> files, String... checkPaths) throws IOException {
        hold();
        this.files = new Project(files);
        try (var old = Files.walk(project)) {
            old.filter(Files::isRegularFile).forEach(file -> file.toFile().delete());
        }
        for (var file : files.entrySet()) {
            Files.createDirectories(project.resolve(file.getKey()).getParent());
            Files.writeString(project.resolve(file.getKey()), file.getValue());
        }
        return judged(epoch, List.of(checkPaths), List.copyOf(files.keySet()), LIMIT);
    }

    CheckResult judged(long trial, List<String> checkPaths, List<String> changed, Duration limit) {
        SiteMap site = new SiteMap(files, new Recipe(null, "", appPort, false, false, List.of(), null, List.of()));
        List<CheckRequest.Route> routes = site.affectedBy(Set.of()).stream()
                .map(route -> new CheckRequest.Route(route.name(), null, route.name(), false))
                .toList();
        return new Judge(site, files.files().keySet(), null)
                .judge(sidecar.check(new CheckRequest(
                        trial, checkPaths, changed, routes, limit.toMillis(), null, null, limit.toMillis())));
    }

    ServerState awaitServer(int port, boolean isFixed, Duration limit) {
        return sidecar.awaitServer(new ServerRequest(
                port, isFixed, frontEnd, frontEnd != null, base, ProcessLogs.LAST_WORDS, false, limit.toMillis()));
    }

    /** Starts a server as the worker does, in place of the last one. */
    ServerState start(String command) throws IOException {
        stopServer();
        hold();
        Files.deleteIfExists(state.resolve("server.pid"));
        Files.deleteIfExists(state.resolve("server.exit"));
        Files.deleteIfExists(state.resolve("server.down"));
        String script = "echo $$ > $STATE/server.pid; (" + command + "); echo $? > $STATE/server.exit";
        ProcessBuilder builder = new ProcessBuilder("setsid", "bash", "-c", script)
                .directory(project.toFile())
                .redirectErrorStream(true)
                .redirectOutput(Redirect.appendTo(state.resolve("server.log").toFile()));
        builder.environment().putAll(Map.of("STATE", state.toString(), "PORT", Integer.toString(appPort)));
        server = builder.start();
        return awaitServer(appPort, false, LIMIT);
    }

    ServerState startNode(String code) throws IOException {
        return start("node " + script("app.cjs", code));
    }

    Path script(String name, String code) throws IOException {
        return Files.writeString(state.resolve(name), code);
    }

    long epoch() {
        return epoch;
    }

    List<ProcessHandle> browserProcesses() {
        return process.descendants().toList();
    }

    Request.Builder visit(String path) {
        return new Request.Builder().url("http://127.0.0.1:" + frontPort + path);
    }

    static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        stopServer();
        kill(process);
    }

    private void stopServer() {
        if (server != null) {
            kill(server);
        }
    }

    private static void kill(Process root) {
        List<ProcessHandle> descendants = root.descendants().toList();
        root.destroyForcibly().onExit().join();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private PortReply send(int port, Request request, Duration limit) {
        int local = port == SandboxLayout.FRONT_PORT ? frontPort : controlPort;
        Request routed = request.newBuilder()
                .url("http://127.0.0.1:" + local + request.url().encodedPath())
                .build();
        try (Response response =
                HTTP.newBuilder().readTimeout(limit).build().newCall(routed).execute()) {
            return new PortReply(
                    response.code(), response.headers(), response.body().bytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
