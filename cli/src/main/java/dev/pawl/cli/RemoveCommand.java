package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Json;
import dev.pawl.cli.display.Output;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "rm", description = "Delete a project, with its history and its sandboxes.")
final class RemoveCommand extends ProjectCommand {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask first. Needed in a script or a pipe.")
    boolean yes;

    @Override
    protected int run(ApiClient api, Output out) {
        if (!yes) {
            confirm(
                    project,
                    () -> "Delete %s and its %d versions for good?"
                            .formatted(
                                    project,
                                    api.get(route()).path("headVersion").asLong(0)));
        }
        api.delete(route());
        out.show(Json.MAPPER.createObjectNode().put("deleted", project), () -> "Deleted " + project + ".\n");
        return 0;
    }
}
