package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Build;
import dev.pawl.cli.api.EventFeed;
import dev.pawl.cli.display.BuildWatcher;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.StepDisplay;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = {
            "Build an old version again, as the project's next.",
            "Changes no folder. Exits with 1 unless the build is ready."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RestoreCommand extends ProjectCommand {
    @Parameters(index = "1", paramLabel = "VERSION", description = "A number, or live.")
    String version;

    @Override
    protected int run(ApiClient api, Output out) throws InterruptedException {
        long number = Build.of(api.get(route("builds", version))).version();
        Build build = Build.of(api.post(route("restore"), Map.of("version", number)));
        try (StepDisplay progress = out.progress()) {
            return new BuildWatcher(api, progress, EventFeed.PATIENCE).report(build, "as version " + number, out);
        }
    }

    @Override
    protected void checkArguments() {
        if (!version.matches("[0-9]+|live|head")) {
            throw wrongUse("A version is a number, live or head.");
        }
    }
}
