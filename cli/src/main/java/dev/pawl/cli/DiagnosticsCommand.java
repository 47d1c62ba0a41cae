package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.TerminalText;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "diagnostics", description = "List a version's type errors and undefined names.")
final class DiagnosticsCommand extends ProjectCommand {
    @Parameters(index = "1", arity = "0..1", paramLabel = "VERSION", description = "By default, live.")
    String version = "live";

    @Override
    protected int run(ApiClient api, Output out) {
        JsonNode found = Stream.generate(() -> api.getWhenDone(route("builds", version, "diagnostics")))
                .filter(reply -> !reply.path("status").asString().equals("running"))
                .findFirst()
                .orElseThrow();
        out.show(found, () -> describe(found));
        return 0;
    }

    private static String describe(JsonNode found) {
        if (found.path("status").asString().equals("skipped")) {
            return "This version was not examined: it failed, or an edit came first.\n";
        }
        List<List<String>> rows = found.path("diagnostics")
                .valueStream()
                .map(each -> List.of(
                        each.path("file").asString() + ":" + each.path("line"),
                        each.path("message").asString()))
                .toList();
        return rows.isEmpty() ? "No type errors or undefined names were found.\n" : TerminalText.table(rows);
    }
}
