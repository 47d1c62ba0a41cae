package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Route;
import dev.pawl.cli.display.Output;
import java.time.Duration;
import java.util.Map;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

/** A subcommand that makes the lifecycle call of its own name, and waits until that is done. */
abstract class LifecycleCommand extends ProjectCommand {
    private static final Duration POLL = Duration.ofMillis(250);

    @Command(name = "pause", description = "Put a project to sleep. A visit to its preview wakes it.")
    static final class Pause extends LifecycleCommand {
        @Override
        boolean isWanted(String state) {
            return state.equals("paused") || state.equals("stopped");
        }
    }

    @Command(name = "resume", description = "Wake a project. Exits with 1 if it does not start.")
    static final class Resume extends LifecycleCommand {
        @Override
        boolean isWanted(String state) {
            return state.equals("running");
        }
    }

    abstract boolean isWanted(String state);

    /** The project, once no lifecycle call is pending. */
    static JsonNode whenDone(ApiClient api, Route project, JsonNode reply) throws InterruptedException {
        JsonNode latest = reply;
        while (latest.hasNonNull("pending")) {
            Thread.sleep(POLL.toMillis());
            latest = api.get(project);
        }
        return latest;
    }

    @Override
    protected int run(ApiClient api, Output out) throws InterruptedException {
        JsonNode done = whenDone(api, route(), api.post(route(spec.name()), Map.of()));
        out.show(done, () -> StatusCommand.describe(done));
        return isWanted(done.path("state").asString()) ? 0 : 1;
    }
}
