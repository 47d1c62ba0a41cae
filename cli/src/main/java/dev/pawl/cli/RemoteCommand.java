package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Route;
import dev.pawl.cli.display.Output;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A command in a workspace that does not outlive this program: Ctrl-C, or closing it before its end, cancels it. */
final class RemoteCommand implements AutoCloseable {
    private final ApiClient api;
    private final String project;
    private final Output out;
    private final Thread onExit = new Thread(this::cancel, "cancel-command");
    private @Nullable Long running;

    RemoteCommand(ApiClient api, String project, Output out) {
        this.api = api;
        this.project = project;
        this.out = out;
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** Returns the command's id. A Ctrl-C meanwhile waits for it. */
    synchronized long start(Map<String, Object> request) {
        long id =
                api.post(Route.project(project, "commands"), request).path("id").asLong();
        running = id;
        return id;
    }

    synchronized void ended() {
        running = null;
    }

    private synchronized void cancel() {
        if (running == null) {
            return;
        }
        try {
            api.post(Route.project(project, "commands", running, "cancel"), Map.of());
        } catch (CliException e) {
            out.note("The command could not be cancelled, and may still run. " + e.getMessage());
        }
        running = null;
    }

    @Override
    public void close() {
        cancel();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException alreadyShuttingDown) {
            // The hook finds nothing left to do.
        }
    }
}
