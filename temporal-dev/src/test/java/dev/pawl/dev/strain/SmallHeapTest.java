package dev.pawl.dev.strain;

import static dev.pawl.dev.chaos.Cluster.soon;
import static dev.pawl.dev.e2e.App.assertStatus;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.chaos.Node;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.upgrade.Caller;
import dev.pawl.dev.upgrade.Code;
import dev.pawl.dev.upgrade.Deployment;
import dev.pawl.dev.upgrade.Engine;
import dev.pawl.domain.Hashes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One tenant strains an API node and a worker with 512 MB each, while another's preview is visited all along. */
@Tag("full")
@Timeout(300)
class SmallHeapTest {
    private static final Map<String, String> SMALL_HEAP = Map.of(
            "_JAVA_OPTIONS",
            "-Xmx512m -XX:+ExitOnOutOfMemoryError -XX:-UseSerialGC -XX:+UseG1GC -XX:TieredStopAtLevel=4");
    private static final int MIB = 1 << 20;
    private static final byte[] LARGE = new byte[30 * MIB];
    private static final String BIG = "~big/files/large.bin";

    private static final String SERVER = """
            require('fs').writeFileSync(process.env.PAWL_DATA_DIR + '/zeros', Buffer.alloc(30 << 20));
            require('http').createServer((request, response) => {
              let length = 0;
              request.on('data', part => length += part.length).on('end', () => {
                response.setHeader('content-type', 'text/html');
                response.end(`<h1>Got ${length} bytes</h1>`);
              });
            }).listen(process.env.PORT);
            """;

    /** Its screenshot does not compress. */
    private static final String NOISE = """
            <h1>noise</h1><canvas width="1920" height="1080"></canvas><script>
            const pen = document.querySelector('canvas').getContext('2d'), noise = pen.createImageData(1920, 1080);
            noise.data.forEach((_, at) => noise.data[at] = at % 4 === 3 ? 255 : Math.random() * 256);
            pen.putImageData(noise, 0, 0);
            </script>
            """;

    private static final List<String> visits = new CopyOnWriteArrayList<>();
    private static final ScheduledExecutorService visitor = Executors.newSingleThreadScheduledExecutor();
    private static Deployment deployment;
    private static List<Node> nodes;
    private static Caller greedy;
    private static Caller neighbour;
    private static String greedyHost;

    private final List<Socket> sockets = new ArrayList<>();

    @BeforeAll
    @SuppressWarnings("FutureReturnValueIgnored") // It records its own failures.
    static void start() throws IOException {
        deployment = new Deployment("small-heap", Engine.POSTGRESQL);
        Deployment.Api api = deployment.startApi(Code.TODAY, SMALL_HEAP);
        nodes = List.of(api.node(), deployment.startWorker(Code.TODAY, SMALL_HEAP));
        nodes.forEach(Node::awaitReady);
        greedy = api.caller();
        neighbour = greedy.withKey(greedy.withKey(Deployment.OPERATOR_KEY)
                .submit("POST", "/keys", Map.of("tenant", "neighbour"))
                .path("key")
                .asString());

        JsonNode shop = neighbour.build("shop", App.nodeApp("shop"));
        assertStatus(shop, "ready");
        Map<String, String> app = new HashMap<>(App.nodeApp(""));
        app.put("server.js", SERVER);
        greedyHost = HttpUrl.get(greedy.build("app", app).path("previewUrl").asString())
                .host();
        new Random(1).nextBytes(LARGE);
        greedy.submit("POST", "~big/builds", stored(1));

        visitor.scheduleWithFixedDelay(
                () -> {
                    try {
                        visits.add(neighbour.visit(shop.path("previewUrl"), "/").text());
                    } catch (RuntimeException e) {
                        visits.add(e.toString());
                    }
                },
                0,
                100,
                TimeUnit.MILLISECONDS);
    }

    @AfterEach
    void theNodesAndTheNeighbourAreWell() throws IOException {
        for (Socket socket : sockets) {
            socket.close();
        }
        nodes.forEach(node -> assertThat(node.log()).doesNotContain("java.lang.OutOfMemoryError"));
        int seen = visits.size();
        soon().until(() -> visits.size() > seen);
        assertThat(Set.copyOf(visits)).singleElement().asString().contains("<h1>shop</h1>");
    }

    @AfterAll
    static void stop() {
        visitor.shutdownNow();
        deployment.close();
    }

    @Test
    void twoHundredAndFiftySixDownloadsAtOnceAreAllWhole() throws Exception {
        CRC32 expected = new CRC32();
        expected.update(LARGE);
        assertThat(atOnce(256, () -> checksum(BIG))).containsOnly(expected.getValue());
    }

    @Test
    void readersWhoStallKeepNothingFromOthers() throws Exception {
        greedy.submit("POST", "~app/pause", null);
        soon().until(() -> greedy.get("~app").path("state").asString().equals("paused"));
        assertThat(Reply.to(get("~big/attachments/a.bin").put(RequestBody.create(LARGE)))
                        .status())
                .isEqualTo(200);
        for (String path : List.of(
                "big/files/large.bin",
                "big/files?content=true",
                "big/archive",
                "big/attachments/a.bin",
                "app/data/@data/zeros")) {
            for (int reader = 0; reader < 30; reader++) {
                open(
                        greedy.port(),
                        "GET /v1/projects/" + path,
                        "Host: localhost",
                        "Authorization: Bearer " + greedy.key());
            }
        }
        assertThat(statuses()).containsOnly(200);
        assertStatus(neighbour.submit("POST", "~large/builds", stored(2)), "stored");
        greedy.await("POST", "~app/resume", null);
    }

    @Test
    void picturesWaitOnDiskForSlowReaders() throws Exception {
        JsonNode build = greedy.build("noise", Map.of("index.html", NOISE));
        assertStatus(build, "ready");
        byte[] png = Arrays.copyOf(LARGE, 3_700_000);
        System.arraycopy(HexFormat.of().parseHex("89504e470d0a1a0a"), 0, png, 0, 8);
        Map<String, ?> file = Map.of("path", "a.png", "encoding", "base64", "content", png);
        greedy.submit("POST", "~picture/builds", Map.of("build", false, "files", List.of(file)));
        Reply.to(get("~noise/builds/1/screenshot").header("Prefer", "wait=60"));
        Map<String, ?> path = Map.of("path", "a.png");

        readSlowly("GET", "noise/builds/1/screenshot", "", 1_000_000);
        readSlowly("POST", "picture/tools/show_file", path, png.length);
        readSlowly("POST", "picture/mcp", overMcp("show_file", path), png.length);
        assertThat(atOnce(16, () -> greedy.submit("POST", "~noise/tools/browse", Map.of("width", 1920))))
                .allMatch(result -> result.at("/image/data").asString("").length() > 1_000_000
                        || result.path("code").asString().equals("BUSY"))
                .anyMatch(result -> result.has("image"));
    }

    @Test
    void soDoCommandsAndTheirOutput() throws Exception {
        String flood = "node -e 'for (const out of [console.log, console.error]) out(`語\\x01`.repeat(320_000))'";
        greedy.await("POST", "~talk/commands", Map.of("command", flood, "env", env(60).get("env")));
        for (int command = 0; command < 20; command++) {
            JsonNode queued = greedy.submit("POST", "~talk/commands", Map.of("command", "#語" + "a".repeat(119_000)));
            greedy.submit("POST", "~talk/commands/" + queued.path("id") + "/cancel", null);
        }

        assertThat(greedy.get("~talk/commands/1").path("stdout").asString())
                .isEqualTo("語\u0001".repeat(320_000) + "\n");
        readSlowly("GET", "talk/commands/1", "", 5_000_000);
        readSlowly("GET", "talk/commands/1/events", "", 5_000_000);
        readSlowly("GET", "talk/commands?limit=1000", "", 2_000_000);
        readSlowly("POST", "talk/mcp", overMcp("command_status", Map.of("id", 1)), 22_000);
    }

    @Test
    void soDoLogs() throws Exception {
        Map<String, String> app = new HashMap<>(App.nodeApp("loud"));
        // Pawl would thin out a faster log.
        String print = "\nlet left = 1900; setInterval(() => left-- > 0 && console.log('語'.repeat(1990)), 15);";
        app.merge("server.js", print, String::concat);
        assertStatus(greedy.build("loud", app), "ready");
        soon().until(() -> greedy.get("~loud/logs?limit=1000").path("lines").size() == 1000);

        readSlowly("GET", "loud/logs?limit=1000", "", 5_000_000);
        readSlowly("GET", "loud/events?after=0", "", 5_000_000);
        readSlowly("POST", "loud/tools/logs", Map.of("limit", 1000), 30_000);
    }

    @Test
    void listingsAndToolsThatReadALargeFileAreServed() throws Exception {
        assertThat(Set.copyOf(atOnce(8, () -> checksum("~big/files?content=true"))))
                .hasSize(1);
        assertThat(greedy.get("~big/files").at("/files/0/size").asInt()).isEqualTo(LARGE.length);
        greedy.submit(
                "POST",
                "~text/builds",
                Map.of("build", false, "files", App.files(Map.of("a.txt", "語" + "a".repeat(31 * MIB)))));
        assertThat(atOnce(
                        6,
                        () -> greedy.submit("POST", "~text/tools/read_file", Map.of("path", "a.txt"))
                                .path("text")
                                .asString()))
                .allMatch(text -> text.startsWith("1\t語aaa"));
    }

    @Test
    void importsThatUnpackTo250MibAreStored() throws Exception {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(archive)) {
            for (int file = 0; file < 10; file++) {
                zip.putNextEntry(new ZipEntry(file + ".bin"));
                zip.write(file);
                zip.write(new byte[25 * MIB - 1]);
            }
        }
        assertThat(atOnce(
                        2,
                        () -> Reply.to(get("~" + Hashes.randomToken() + "/imports/archive?build=false")
                                        .post(RequestBody.create(archive.toByteArray())))
                                .json()
                                .at("/build/totalBytes")
                                .asInt()))
                .containsExactly(250 * MIB, 250 * MIB);
    }

    @Test
    void bodiesThatWouldFillTheHeapAreRefused() throws Exception {
        for (String body : List.of(
                "{\"delete\": [" + "\"a\",".repeat(15 * MIB) + "\"a\"]}",
                "{\"message\": \"語" + "a".repeat(60 * MIB) + "\"}")) {
            RequestBody json = json(body);
            assertThat(atOnce(2, () -> Reply.to(get("~big/builds").post(json)))).allSatisfy(reply -> {
                assertThat(reply.status()).isEqualTo(413);
                assertThat(reply.text()).contains("LIMIT_EXCEEDED", "MiB of memory");
            });
        }
    }

    @Test
    void slowUploadsDoNotHoldUpAnotherTenantsLargest() throws Exception {
        for (int upload = 0; upload < 4; upload++) {
            open(
                            greedy.port(),
                            "POST /v1/projects/big/builds",
                            "Host: localhost",
                            "Authorization: Bearer " + greedy.key(),
                            "Content-Length: " + 100 * MIB)
                    .write(("{\"message\": \"" + "a".repeat(MIB)).getBytes(UTF_8));
        }
        String content = "a".repeat(32 * MIB);
        RequestBody largest = json(JsonMapper.shared()
                .writeValueAsString(
                        Map.of("build", false, "files", App.files(Map.of("a", content, "b", content, "c", content)))));
        assertThat(atOnce(
                        3,
                        () -> Reply.to(neighbour
                                        .request(neighbour.call("POST", "~largest/builds", null))
                                        .header("Idempotency-Key", "once")
                                        .post(largest))
                                .status()))
                .containsOnly(202);
    }

    @Test
    void sixHundredVisitorsUploadAtOnce() throws IOException {
        byte[] most = new byte[MIB - 1];
        for (int upload = 0; upload < 600; upload++) {
            open(greedy.gatewayPort(), "POST /", "Host: " + greedyHost, "Content-Length: " + MIB)
                    .write(most);
        }
        for (Socket socket : sockets) {
            socket.getOutputStream().write(0);
        }
        assertThat(statuses()).containsOnly(200);
    }

    @Test
    void buildsThatEachWriteALargeFileAreReady() throws Exception {
        greedy.submit("POST", "~heavy/builds", stored(1));
        greedy.submit(
                "POST",
                "~heavy/builds",
                Map.of("build", false, "files", App.files(Map.of("index.html", "<h1>heavy</h1>"))));

        assertThat(atOnce(
                        6,
                        () -> greedy.await("POST", "~" + Hashes.randomToken() + "/imports", Map.of("project", "heavy"))
                                .path("build")))
                .allSatisfy(build -> assertStatus(build, "ready"));
    }

    @Test
    void editsWithTheLargestEnvStoreItOnce() {
        assertThat(Reply.to(greedy.request(greedy.call("PATCH", "~env", env(500))))
                        .text())
                .contains("LIMIT_EXCEEDED", "env names and values");
        greedy.submit("PATCH", "~env", env(60));
        assertStatus(greedy.build("env", Map.of("index.html", "<h1>0</h1>")), "ready");
        for (int edit = 1; edit <= 28; edit++) {
            assertStatus(greedy.build("env", Map.of("index.html", "<h1>" + edit + "</h1>")), "ready");
        }
        assertThat(deployment.database.column("select version from builds where length(settings) > 100000"))
                .containsExactly("1");
    }

    private static Map<String, ?> overMcp(String tool, Map<String, ?> arguments) {
        return Map.of(
                "jsonrpc",
                "2.0",
                "id",
                1,
                "method",
                "tools/call",
                "params",
                Map.of("name", tool, "arguments", arguments));
    }

    /** Has 256 readers stall once their replies have begun. A quick one then gets at least so many bytes. */
    private void readSlowly(String method, String path, Object body, int bytes) throws IOException {
        byte[] json = method.equals("GET") ? new byte[0] : JsonMapper.shared().writeValueAsBytes(body);
        for (int reader = 0; reader < 256; reader++) {
            open(
                            greedy.port(),
                            method + " /v1/projects/" + path,
                            "Host: localhost",
                            "Authorization: Bearer " + greedy.key(),
                            "Content-Length: " + json.length)
                    .write(json);
        }
        List<Integer> statuses = statuses();
        assertThat(neighbour.get("~shop/builds").path("builds")).hasSize(1);
        for (Socket socket : sockets) {
            socket.close();
        }
        sockets.clear();
        soon().until(() -> Reply.to(get("~big")).status() == 200);
        // The last call's readers may count for a moment after they have left.
        assertThat(statuses)
                .isSubsetOf(200, 429)
                .filteredOn(status -> status == 200)
                .hasSizeGreaterThan(128);
        Request request = get("~" + path)
                .method(method, method.equals("GET") ? null : RequestBody.create(json))
                .build();
        try (Response reply = Stack.HTTP.newCall(request).execute()) {
            reply.body().source().skip(bytes);
        }
    }

    private static Map<String, ?> env(int variables) {
        return Map.of(
                "env",
                IntStream.range(0, variables)
                        .boxed()
                        .collect(Collectors.toMap(
                                number -> "V" + number,
                                _ -> Hashes.randomToken().repeat(1 << 10))));
    }

    private static Map<String, ?> stored(int copies) {
        String content = Base64.getEncoder().encodeToString(LARGE);
        return Map.of(
                "build",
                false,
                "files",
                Stream.of("large.bin", "copy.bin")
                        .limit(copies)
                        .map(path -> Map.of("path", path, "encoding", "base64", "content", content))
                        .toList());
    }

    private static RequestBody json(String text) {
        return RequestBody.create(text.getBytes(UTF_8), MediaType.get("application/json"));
    }

    private static Request.Builder get(String path) {
        return greedy.request(greedy.call("GET", path, null));
    }

    private static long checksum(String path) throws IOException {
        try (Response reply = Stack.HTTP.newCall(get(path).build()).execute();
                CheckedInputStream body = new CheckedInputStream(reply.body().byteStream(), new CRC32())) {
            assertThat(reply.code()).isEqualTo(200);
            body.transferTo(OutputStream.nullOutputStream());
            return body.getChecksum().getValue();
        }
    }

    private static <T> List<T> atOnce(int times, Callable<T> call) throws Exception {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<T> results = new ArrayList<>();
            for (Future<T> result : threads.invokeAll(Collections.nCopies(times, call))) {
                results.add(result.get());
            }
            return results;
        }
    }

    /** Sends a request's head, and reads nothing. */
    private OutputStream open(int port, String request, String... headers) throws IOException {
        Socket socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(8 << 10);
        socket.setSoTimeout(60_000);
        socket.connect(new InetSocketAddress("127.0.0.1", port));
        socket.getOutputStream()
                .write((request + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\n\r\n").getBytes(UTF_8));
        return socket.getOutputStream();
    }

    private List<Integer> statuses() throws IOException {
        List<Integer> statuses = new ArrayList<>();
        for (Socket socket : sockets) {
            statuses.add(Integer.valueOf(
                    new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), UTF_8).split(" ")[1]));
        }
        return statuses;
    }
}
