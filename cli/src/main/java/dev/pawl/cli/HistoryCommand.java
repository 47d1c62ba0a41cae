package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Json;
import dev.pawl.cli.api.Pages;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.TerminalText;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

@Command(name = "history", description = "List a project's versions, newest first.")
final class HistoryCommand extends ProjectCommand {
    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "How many to list. By default, 20.")
    int limit = 20;

    @Override
    protected void checkArguments() {
        if (limit < 1) {
            throw wrongUse("--limit takes a number from 1 up.");
        }
    }

    @Override
    protected int run(ApiClient api, Output out) {
        ArrayNode builds = Json.MAPPER.createArrayNode();
        Pages.read(api, route("builds"), "builds", "before", limit, builds::add);
        out.show(builds, () -> list(builds));
        return 0;
    }

    private static String list(ArrayNode builds) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("VERSION", "STATUS", "CREATED", "ERROR", "MESSAGE"));
        for (JsonNode build : builds) {
            rows.add(List.of(
                    build.path("version").asString(),
                    build.path("status").asString(),
                    TerminalText.time(build.path("createdAt").asString()),
                    build.at("/error/code").stringValueOpt().orElse("-"),
                    build.path("message").stringValueOpt().orElse("")));
        }
        return TerminalText.table(rows);
    }
}
