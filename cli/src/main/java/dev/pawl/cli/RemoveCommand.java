package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Json;
import dev.pawl.cli.display.Output;
import java.io.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "rm", description = "Delete a project, with its history and its sandboxes.")
final class RemoveCommand extends ProjectCommand {
    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask first. Needed in a script or a pipe.")
    boolean yes;

    @Override
    @SuppressWarnings("SystemConsoleNull") // Where there always is a console, a pipe is asked too.
    protected int run(ApiClient api, Output out) {
        Console console = System.console();
        if (!yes) {
            if (console == null) {
                throw wrongUse("There is no terminal to ask on. Pass --yes to delete " + project + ".");
            }
            long versions = api.get(route()).path("headVersion").asLong(0);
            String answer = console.readLine("Delete %s and its %d versions for good? [y/N] ", project, versions);
            if (answer == null || !answer.strip().matches("(?i)y|yes")) {
                throw new CliException("Nothing was deleted.");
            }
        }
        api.delete(route());
        out.show(Json.MAPPER.createObjectNode().put("deleted", project), () -> "Deleted " + project + ".\n");
        return 0;
    }
}
