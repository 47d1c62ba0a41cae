package dev.pawl.bench;

import static java.util.Objects.requireNonNull;

import dev.pawl.bench.report.Sample;
import dev.pawl.core.sandbox.CheckRequest;
import dev.pawl.core.sandbox.ShellWords;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.e2b.client.Command;
import dev.pawl.e2b.client.CommandResult;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.Upload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the baselines share: a sandbox on E2B alone, a dev server in it, and Pawl's check at the end. */
abstract class Baseline implements Preview {
    static final int PORT = 3000;
    static final String NPM_INSTALL = "npm install --no-audit --no-fund --no-progress --prefer-offline";

    private static final Map<String, String> ENVIRONMENT = Map.of(
            "PORT", Integer.toString(PORT),
            "CI", "true",
            "NO_COLOR", "1",
            "NEXT_TELEMETRY_DISABLED", "1",
            "ASTRO_TELEMETRY_DISABLED", "1",
            "npm_config_update_notifier", "false",
            "__VITE_ADDITIONAL_SERVER_ALLOWED_HOSTS", ".sandbox.test");

    App app;
    final Stack stack;
    private final Duration pollInterval;
    private @Nullable Sandbox sandbox;

    Baseline(Stack stack, App app, Duration pollInterval) {
        this.stack = stack;
        this.app = app;
        this.pollInterval = pollInterval;
    }

    abstract void writeFiles(List<Upload> files);

    abstract void installAndStart();

    /** What stands between writing an edit and polling. */
    abstract void afterEdit();

    /** What stands between a resume and polling. */
    abstract void afterResume();

    Sandbox create() {
        return stack.newSandbox();
    }

    @Override
    public Sample firstBuild() {
        List<Upload> files = uploads(app.files());
        List<CheckRequest.Route> routes = Check.routes(app, Set.of());
        var watch = new Stopwatch();
        sandbox = create();
        watch.lap("create_sandbox");
        watch.leaveOut(() -> Check.warmUp(sandbox()));
        writeFiles(files);
        watch.lap("write_files");
        installAndStart();
        watch.lap("install");
        return checkNewServer(watch, routes);
    }

    @Override
    public Sample addPackage(String name) {
        app = app.withPackage(name);
        List<Upload> files = uploads(app.only(App.MANIFEST, app.editPath()));
        List<CheckRequest.Route> routes = Check.routes(app, Set.of());
        var watch = new Stopwatch();
        writeFiles(files);
        watch.lap("write_files");
        run(kill("server"));
        installAndStart();
        watch.lap("install");
        return checkNewServer(watch, routes);
    }

    private Sample checkNewServer(Stopwatch watch, List<CheckRequest.Route> routes) {
        awaitServer();
        watch.lap("start");
        Check.pass(sandbox(), List.of(), routes);
        watch.lap("check");
        return watch.stop();
    }

    @Override
    public Sample edit(String text) {
        List<Upload> files = uploads(Map.of(app.editPath(), app.edited(text)));
        // Such a server goes on serving the old code for a moment, and then is down for one.
        boolean restarts = app.script().matches(".*(nodemon|watch).*");
        List<CheckRequest.Route> routes = Check.routes(app, Set.of(app.editPath()));
        var watch = new Stopwatch();
        writeFiles(files);
        watch.lap("write_files");
        afterEdit();
        if (restarts) {
            poll(app.servedAt(), page -> app.shows(page, text));
        }
        watch.lap("start");
        Check.pass(sandbox(), restarts && app.heading() != null ? List.of() : List.of(app.editPath()), routes);
        watch.lap("check");
        Sample sample = watch.stop();
        if (!app.shows(fetch(app.servedAt()).orElse(""), text)) {
            throw new IllegalStateException("The baseline's preview does not show the edit");
        }
        return sample;
    }

    @Override
    public Sample wake() {
        stack.e2b().pause(sandbox().id());
        Waits.rest();
        var watch = new Stopwatch();
        stack.e2b().connect(sandbox().id(), Stack.LEASE);
        afterResume();
        poll("/", page -> true);
        watch.lap("first_page");
        Check.pass(sandbox());
        watch.lap("check");
        return watch.stop();
    }

    @Override
    public void close() {
        if (sandbox != null) {
            stack.e2b().kill(sandbox.id());
        }
    }

    @Override
    public Sandbox sandbox() {
        return requireNonNull(sandbox);
    }

    void run(String script) {
        run(sandbox(), script);
    }

    /** Runs a script in the project's folder. */
    static void run(Sandbox sandbox, String script) {
        Command command = Command.of("/bin/bash", "-c", "mkdir -p ~/project && cd ~/project && " + script)
                .withEnv(ENVIRONMENT);
        CommandResult result = sandbox.commands().run(command, Waits.LIMIT);
        if (!result.succeeded()) {
            throw new IllegalStateException(String.format("This failed: %s%n%.1000s", script, result.stderr()));
        }
    }

    static List<Upload> uploads(Map<String, byte[]> files) {
        return files.entrySet().stream()
                .map(file -> Upload.of(SandboxLayout.PROJECT + "/" + file.getKey(), file.getValue()))
                .toList();
    }

    /** A script that starts a command in a session of its own. The check reads the pid and log of "server". */
    static String inBackground(String name, String command) {
        String file = SandboxLayout.STATE + "/" + name;
        return "{ mkdir -p " + SandboxLayout.STATE + "; setsid bash -c " + ShellWords.quote(command) + " </dev/null >>"
                + file + ".log 2>&1 & echo $! >" + file + ".pid; }";
    }

    /** For the servers that do not read PORT. */
    String portOptions() {
        if (app.script().startsWith("vite")) {
            return " --host --strictPort --port " + PORT;
        }
        return app.script().startsWith("astro") ? " --host --port " + PORT : "";
    }

    void poll(String path, Predicate<String> isReady) {
        Waits.until(
                "a server on port " + PORT,
                pollInterval,
                () -> fetch(path).filter(isReady).isPresent());
    }

    void awaitServer() {
        Check.findServer(sandbox(), PORT);
    }

    /** With no npm in front of the server. */
    String startServer() {
        return "PATH=$PWD/node_modules/.bin:$PATH && " + inBackground("server", app.script() + portOptions());
    }

    static String kill(String name) {
        return "{ kill -KILL -- -$(<" + SandboxLayout.STATE + "/" + name + ".pid) || true; }";
    }

    private Optional<String> fetch(String path) {
        try {
            return Optional.of(sandbox()
                    .send(PORT, sandbox().endpoint(PORT).request(path).build(), Waits.LIMIT)
                    .text());
        } catch (E2bException e) {
            if (e.kind() == E2bException.Kind.PORT_CLOSED || e.kind() == E2bException.Kind.BROKEN_CONNECTION) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
