package dev.pawl.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.activities.spare.Blueprints;
import dev.pawl.bench.report.Sample;
import dev.pawl.core.sandbox.CheckRequest;
import dev.pawl.domain.build.Blueprint;
import dev.pawl.domain.project.Settings;
import dev.pawl.e2b.client.Upload;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The floor: a paused sandbox whose server has compiled Pawl's placeholder, and a bare write. */
final class RunningTemplate extends BunScript {
    private final App wanted;
    private final Set<String> configuration;

    private RunningTemplate(Stack stack, App wanted, Blueprint blueprint) {
        super(
                stack,
                new App(
                        wanted.name(),
                        Blueprints.files(blueprint).entrySet().stream()
                                .collect(Collectors.toMap(Map.Entry::getKey, file -> unmarked(file.getValue()))),
                        App.MANIFEST,
                        null,
                        "/"));
        this.wanted = wanted;
        configuration = Blueprints.configuration(blueprint).keySet();
    }

    /** The check refuses a page with the placeholder's own text. */
    private static byte[] unmarked(String text) {
        return text.replace("pawl-placeholder-7c1f", "Warm").getBytes(UTF_8);
    }

    /** Empty for an app whose server cannot run before its source is there. */
    static Optional<Preview> of(Stack stack, App app) {
        Blueprint blueprint = Blueprints.of(
                new Blueprint("pawl", "", null, null),
                app.asText(),
                Settings.DEFAULTS,
                Optional.ofNullable(app.files().get(App.LOCKFILE)));
        return blueprint.server() == null ? Optional.empty() : Optional.of(new RunningTemplate(stack, app, blueprint));
    }

    @Override
    public Sample firstBuild() {
        super.firstBuild();
        Waits.rest();
        stack.e2b().pause(sandbox().id());
        App source = wanted.without(configuration.toArray(String[]::new));
        List<Upload> files = uploads(source.files());
        List<CheckRequest.Route> routes = Check.routes(wanted, Set.of());
        var watch = new Stopwatch();
        stack.e2b().connect(sandbox().id(), Stack.LEASE);
        watch.lap("create_sandbox");
        writeFiles(files);
        watch.lap("write_files");
        Check.pass(sandbox(), List.copyOf(source.files().keySet()), routes);
        watch.lap("check");
        return watch.stop();
    }
}
