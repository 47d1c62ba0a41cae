package dev.pawl.bench;

import dev.pawl.bench.report.Results;
import dev.pawl.bench.report.Sample;
import dev.pawl.e2b.client.Endpoint;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okhttp3.Request;
import okhttp3.Response;

/** Measures Pawl under many requests, builds and projects. */
public final class Load {
    public static final String DIRECT = "direct";
    public static final String THROUGH_PAWL = "through Pawl";
    public static final String FEW = "10 projects";
    public static final String MANY = "10,000 projects";
    public static final String HEAP_MIB = "heapMiB";
    public static final String OPEN_WORKFLOWS = "openWorkflows";

    private static final int WARM_UP_REQUESTS = 2000;
    private static final int REQUESTS = 500;
    private static final int BUILDS = 20;
    private static final int STREAMS = 200;
    private static final int FEW_PROJECTS = 10;
    private static final int MANY_PROJECTS = 10_000;

    private final Stack stack;
    private final Results results;
    private final Api api;

    Load(Stack stack, Results results) {
        this.stack = stack;
        this.results = results;
        api = stack.newTenant();
    }

    /** One client asks for one page in turn: by the preview URL, and at the server's port through E2B's proxy. */
    void gateway() {
        try (var project = new PawlPreview(stack, api, Apps.named(Apps.Name.EXPRESS))) {
            api.patch(project.path(), Map.of("port", Baseline.PORT));
            project.firstBuild();
            stack.dropSpares();
            Endpoint port = project.sandbox().endpoint(Baseline.PORT);
            Request.Builder request = port.request("/").header("Host", port.host());
            port.headers().forEach(request::header);
            List<Sample> direct = new ArrayList<>();
            List<Sample> proxied = new ArrayList<>();
            for (int i = 0; i < WARM_UP_REQUESTS + REQUESTS; i++) {
                direct.add(Sample.of(() -> Api.send(request)));
                proxied.add(Sample.of(() -> project.visit("/")));
            }
            results.addAll(Scenario.GATEWAY, "page", DIRECT, direct.subList(WARM_UP_REQUESTS, direct.size()));
            results.addAll(Scenario.GATEWAY, "page", THROUGH_PAWL, proxied.subList(WARM_UP_REQUESTS, proxied.size()));
        }
    }

    void heap() {
        App app = Apps.named(Apps.Name.EXPRESS);
        List<PawlPreview> projects = Stream.generate(() -> new PawlPreview(stack, api, app))
                .limit(BUILDS)
                .toList();
        projects.forEach(project -> api.patch(project.path(), Map.of()));
        List<Response> streams = IntStream.range(0, STREAMS)
                .mapToObj(i -> api.open(projects.get(i % BUILDS).path() + "/events"))
                .toList();
        try {
            CompletableFuture<Void> builds = CompletableFuture.allOf(projects.stream()
                    .map(project -> CompletableFuture.runAsync(project::firstBuild, work -> new Thread(work).start()))
                    .toArray(CompletableFuture<?>[]::new));
            MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
            long peak = 0;
            do {
                Waits.sleep(Duration.ofSeconds(2));
                memory.gc();
                peak = Math.max(peak, memory.getHeapMemoryUsage().getUsed());
            } while (!builds.isDone());
            builds.join();
            results.set(HEAP_MIB, peak / (double) (1 << 20));
            results.note(
                    "Heap is the most in use after a full collection, forced every 2 s during 20 first builds of the"
                            + " Express app. It includes the sandbox server and the benchmark, which share the JVM.");
        } finally {
            streams.forEach(Response::close);
            stack.dropSpares();
            projects.forEach(PawlPreview::close);
        }
    }

    /** Leaves its projects in the store, so it runs last. */
    void sleeping() {
        App site = Apps.site(3, 0);
        List<String> paths = new ArrayList<>();
        for (int i = 0; i < FEW_PROJECTS; i++) {
            var project = new PawlPreview(stack, api, site);
            project.firstBuild();
            project.pause();
            paths.add(project.path());
        }
        stack.dropSpares();
        timeCalls(FEW, paths);
        byte[] change = Api.change(site.files(), false);
        IntStream.range(FEW_PROJECTS, MANY_PROJECTS)
                .parallel()
                .forEach(i -> api.submit("/stored-" + i + "/builds", change));
        Waits.sleep(Duration.ofSeconds(2));
        timeCalls(MANY, paths);
        results.set(OPEN_WORKFLOWS, (double) stack.openWorkflows());
        results.note(
                "Ten sleeping projects were built and paused, and take the timed calls. The rest were stored and never built.");
    }

    private void timeCalls(String size, List<String> projects) {
        Map<String, UnaryOperator<String>> calls = new TreeMap<>(Map.of(
                "project", project -> project,
                "list of 10", project -> "?limit=" + FEW_PROJECTS,
                "history", project -> project + "/builds",
                "file read", project -> project + "/files/index.html"));
        calls.forEach((call, path) -> results.addAll(
                Scenario.SLEEPING,
                call,
                size,
                IntStream.range(0, WARM_UP_REQUESTS + REQUESTS)
                        .mapToObj(i -> path.apply(projects.get(i % projects.size())))
                        .map(url -> Sample.of(() -> api.download(url)))
                        .toList()
                        .subList(WARM_UP_REQUESTS, WARM_UP_REQUESTS + REQUESTS)));
    }
}
