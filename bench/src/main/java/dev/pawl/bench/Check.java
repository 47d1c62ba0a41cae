package dev.pawl.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.activities.check.Judge;
import dev.pawl.activities.diagnosis.ProcessLogs;
import dev.pawl.activities.recipe.Recipes;
import dev.pawl.activities.site.SiteMap;
import dev.pawl.core.sandbox.CheckRequest;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.core.sandbox.ServerRequest;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.SourceFiles;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.Upload;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/** Pawl's browser check, for timings that do not end in a verdict of Pawl's own. */
final class Check {
    /** Above any epoch of Pawl's, since a sidecar refuses older ones. */
    private static final AtomicLong EPOCH = new AtomicLong(1_000_000_000);

    private static final Duration LIMIT = Duration.ofSeconds(90);
    private static final int MOST_PAGES = 100;
    private static final int WARM_UP_PORT = 3999;

    private Check() {}

    /** The pages besides "/" that Pawl opens after these files have changed. */
    static List<CheckRequest.Route> routes(App app, Set<String> changed) {
        SourceFiles files = app.asText();
        return new SiteMap(files, Recipes.detect(files, Settings.DEFAULTS))
                .affectedBy(changed).stream()
                        .limit(MOST_PAGES)
                        .map(route -> route.toOpen(null))
                        .toList();
    }

    static void pass(Sandbox sandbox) {
        pass(sandbox, List.of(), List.of());
    }

    static void pass(Sandbox sandbox, List<String> changedFiles, List<CheckRequest.Route> routes) {
        Observation seen = Stack.handle(sandbox)
                .sidecar()
                .check(new CheckRequest(
                        EPOCH.incrementAndGet(),
                        List.of(),
                        changedFiles,
                        routes,
                        LIMIT.toMillis() / 2,
                        null,
                        null,
                        LIMIT.toMillis()));
        Judge.whyNotServing(seen).ifPresent(error -> {
            throw new IllegalStateException("The check failed: " + error);
        });
        if (seen.pages().getFirst().ending() != Observation.Ending.RENDERED) {
            throw new IllegalStateException("The page did not render: " + seen);
        }
    }

    static void findServer(Sandbox sandbox, int port) {
        Stack.handle(sandbox)
                .sidecar()
                .awaitServer(new ServerRequest(
                        port, true, null, true, "", ProcessLogs.LAST_WORDS, false, Waits.LIMIT.toMillis()));
    }

    /** Leaves the browser as a plain spare has it: running, and with one page behind it. */
    static void warmUp(Sandbox sandbox) {
        SandboxHandle handle = Stack.handle(sandbox);
        handle.setUp();
        handle.sidecar().hold(1);
        sandbox.files().upload(Upload.of("/tmp/warm/index.html", "<p>Warm</p>"));
        Baseline.run(
                sandbox,
                Baseline.inBackground(
                        "server", "PORT=" + WARM_UP_PORT + " exec node ~/.pawl/sidecar.mjs static /tmp/warm"));
        findServer(sandbox, WARM_UP_PORT);
        pass(sandbox);
        Baseline.run(sandbox, Baseline.kill("server"));
        Waits.rest();
    }

    /** When the sandbox's last check was done with "/". Its clock is this machine's. */
    static Instant sawHomePage(Sandbox sandbox) {
        String log = new String(sandbox.files().download(SandboxLayout.STATE + "/sidecar.log"), UTF_8);
        String line = log.lines()
                .filter(each -> each.startsWith("Looked at /"))
                .toList()
                .getLast();
        return Instant.ofEpochMilli(Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)));
    }
}
