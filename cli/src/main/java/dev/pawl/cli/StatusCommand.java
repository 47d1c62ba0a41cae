package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Build;
import dev.pawl.cli.api.Json;
import dev.pawl.cli.api.Pages;
import dev.pawl.cli.api.Route;
import dev.pawl.cli.display.BuildSummary;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.TerminalText;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

@Command(name = "status", description = "Show a project, or list them all. Wakes nothing.")
final class StatusCommand extends ApiCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "PROJECT",
            converter = ProjectCommand.Name.class,
            description = ProjectCommand.HELP)
    @Nullable
    String project;

    @Override
    protected int run(ApiClient api, Output out) {
        if (project != null) {
            JsonNode found = api.get(Route.project(project));
            out.show(found, () -> describe(found));
        } else {
            ArrayNode all = Json.MAPPER.createArrayNode();
            Pages.read(api, Route.of("projects"), "projects", "after", Long.MAX_VALUE, all::add);
            out.show(all, () -> all.isEmpty() ? "No projects yet. Make one with: pawl build DIR\n" : list(all));
        }
        return 0;
    }

    static String describe(JsonNode project) {
        String table = TerminalText.table(List.of(
                List.of("Project", project.path("id").asString()),
                List.of("State", state(project)),
                List.of("Head", version(project, "headVersion")),
                List.of("Live", version(project, "liveVersion")),
                List.of("Preview", project.path("previewUrl").asString("")),
                List.of("Updated", TerminalText.time(project.path("updatedAt").asString()))));
        return project.hasNonNull("lastError")
                ? table + "\n" + BuildSummary.describe(Build.Failure.of(project.path("lastError")))
                : table;
    }

    private static String list(ArrayNode projects) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("PROJECT", "STATE", "HEAD", "LIVE", "PREVIEW"));
        for (JsonNode project : projects) {
            rows.add(List.of(
                    project.path("id").asString(),
                    state(project),
                    version(project, "headVersion"),
                    version(project, "liveVersion"),
                    project.path("previewUrl").asString("")));
        }
        return TerminalText.table(rows);
    }

    private static String state(JsonNode project) {
        String state = project.path("state").asString();
        return project.hasNonNull("pending")
                ? state + " (" + project.path("pending").asString() + " pending)"
                : state;
    }

    private static String version(JsonNode project, String field) {
        long version = project.path(field).asLong(0);
        return version == 0 ? "-" : Long.toString(version);
    }
}
