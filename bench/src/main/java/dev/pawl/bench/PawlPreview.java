package dev.pawl.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.bench.report.Sample;
import dev.pawl.e2b.client.Sandbox;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import okhttp3.Request;
import tools.jackson.databind.JsonNode;

/** A project of Pawl's, driven through the API and its preview URL. */
final class PawlPreview implements Preview {
    private final Stack stack;
    private final Api api;
    private App app;
    private final String path = "/app-" + UUID.randomUUID();
    private String previewUrl = "";

    PawlPreview(Stack stack, Api api, App app) {
        this.stack = stack;
        this.api = api;
        this.app = app;
    }

    /** The project's path in the API. */
    String path() {
        return path;
    }

    @Override
    public Sample firstBuild() {
        api.patch(path, Map.of("pauseAfterSeconds", Stack.LEASE.toSeconds()));
        return build(app.files(), "ready");
    }

    @Override
    public Sample edit(String text) {
        Sample sample = build(Map.of(app.editPath(), app.edited(text)), "ready");
        if (!app.shows(new String(visit(app.servedAt()), UTF_8), text)) {
            throw new IllegalStateException("Pawl's preview does not show the edit");
        }
        return sample;
    }

    @Override
    public Sample addPackage(String name) {
        app = app.withPackage(name);
        return build(app.only(App.MANIFEST, app.editPath()), "ready");
    }

    /** Stops the project, which is not timed, and then visits it. Pawl looks at the page before it answers. */
    Sample rebuild() {
        api.post(path + "/stop", new byte[0]);
        stack.awaitSpares();
        return Sample.of(() -> visit("/"));
    }

    Sample brokenEdit() {
        return build(Map.of(app.editPath(), app.broken()), "rolled_back");
    }

    /** Stores an edit without building it. */
    void store(String text) {
        api.submit(path + "/builds", Api.change(Map.of(app.editPath(), app.edited(text)), false));
    }

    /** Pawl opens no browser on a wake. The baselines' check is added here too, so that all do the same work. */
    @Override
    public Sample wake() {
        Sandbox sandbox = sandbox();
        pause();
        Waits.rest();
        var watch = new Stopwatch();
        visit("/");
        watch.lap("first_page");
        Check.pass(sandbox);
        watch.lap("check");
        return watch.stop();
    }

    void pause() {
        String state = api.post(path + "/pause", new byte[0]).path("state").asString();
        if (!state.equals("paused")) {
            throw new IllegalStateException("The project is " + state + " after a pause");
        }
    }

    byte[] visit(String page) {
        return Api.send(new Request.Builder().url(previewUrl + page));
    }

    @Override
    public Sandbox sandbox() {
        return stack.e2b()
                .connect(api.get(path).path("sandboxId").asString(), Duration.ofSeconds(1))
                .sandbox();
    }

    @Override
    public void close() {
        String sandboxId = api.get(path).path("sandboxId").asString("");
        api.delete(path);
        stack.awaitRemoval(sandboxId);
    }

    private Sample build(Map<String, byte[]> files, String expectedStatus) {
        byte[] change = Api.change(files, true);
        var watch = new Stopwatch();
        JsonNode build = api.post(path + "/builds", change);
        double millis = watch.stop().millis();
        String status = build.path("status").asString();
        if (!status.equals(expectedStatus)) {
            throw new IllegalStateException(
                    "Pawl's build is " + status + ", not " + expectedStatus + ": " + build.path("error"));
        }
        previewUrl = build.path("previewUrl").asString();
        Map<String, Double> steps = new LinkedHashMap<>();
        for (JsonNode step : build.path("steps")) {
            steps.merge(step.path("name").asString(), step.path("durationMs").asDouble(0), Double::sum);
        }
        return new Sample(millis, steps);
    }
}
