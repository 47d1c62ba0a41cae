package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.TerminalText;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(name = "visitor-errors", description = "List the errors that visitors' browsers have reported, latest first.")
final class VisitorErrorsCommand extends ProjectCommand {
    @Override
    protected int run(ApiClient api, Output out) {
        JsonNode errors = api.get(route("visitor-errors")).path("errors");
        out.show(errors, () -> list(errors));
        return 0;
    }

    private static String list(JsonNode errors) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("VERSION", "COUNT", "LAST SEEN", "PLACE", "MESSAGE"));
        for (JsonNode error : errors) {
            rows.add(List.of(
                    error.path("version").asString(),
                    error.path("count").asString(),
                    TerminalText.time(error.path("lastAt").asString()),
                    error.path("file").stringValueOpt().orElse("-")
                            + (error.hasNonNull("line") ? ":" + error.path("line") : ""),
                    error.path("message").asString()));
        }
        return TerminalText.table(rows);
    }
}
