package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Json;
import dev.pawl.cli.api.Route;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.TerminalText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "data", description = "List, download, restore or reset what the app's users entered, as last saved.")
final class DataCommand extends ProjectCommand {
    @Option(
            names = "--into",
            paramLabel = "DIR",
            description = "Download the files into a folder that is new or empty.")
    @Nullable
    Path into;

    @Option(names = "--save", paramLabel = "N", description = "An earlier save.")
    @Nullable
    Integer save;

    @Option(names = "--workspace", description = "The workspace's files that are in no version.")
    boolean workspace;

    @Option(names = "--restore", paramLabel = "N", description = "Restart the app with the data of an earlier save.")
    @Nullable
    Integer restore;

    @Option(names = "--reset", description = "Delete the data and every save, and start afresh.")
    boolean reset;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask before a reset. Needed in a script or a pipe.")
    boolean yes;

    @Override
    protected void checkArguments() {
        if (reset && (into != null || save != null)) {
            throw wrongUse("--reset goes with neither --into nor --save.");
        }
        if (restore != null && (reset || workspace || into != null || save != null)) {
            throw wrongUse("--restore goes with no other option about data.");
        }
        String[] present = into == null ? null : into.toFile().list();
        if (present != null && present.length > 0) {
            throw wrongUse(into + " is not empty.");
        }
    }

    @Override
    protected int run(ApiClient api, Output out) throws InterruptedException {
        if (restore != null) {
            JsonNode done = LifecycleCommand.whenDone(
                    api, route(), api.post(data(List.of("restore")), Map.of("save", restore)));
            out.show(done, () -> StatusCommand.describe(done));
            return done.path("state").asString().equals("running") ? 0 : 1;
        }
        if (reset) {
            if (!yes) {
                confirm("the data of " + project, () -> "Delete the data of " + project + " for good?");
            }
            api.delete(data(List.of()));
            out.show(
                    Json.MAPPER.createObjectNode().put("reset", project),
                    () -> "The data of " + project + " is reset.\n");
            return 0;
        }
        JsonNode saved = api.get(data(List.of()).with("save", save));
        if (into != null) {
            download(api, saved, into.toAbsolutePath().normalize());
        }
        out.show(saved, () -> list(saved));
        return 0;
    }

    /** All from one save, so that a database and its log belong together. */
    private void download(ApiClient api, JsonNode saved, Path folder) {
        for (JsonNode file : saved.path("files")) {
            String path = file.path("path").asString();
            Path copy = folder.resolve(path).normalize();
            if (!copy.startsWith(folder)) {
                throw new CliException("The saved path " + path + " leads out of the folder.");
            }
            api.download(
                    data(List.of(path.split("/")))
                            .with("save", saved.path("save").asInt()),
                    copy);
        }
    }

    private Route data(List<String> path) {
        return route(Stream.concat(Stream.of("data"), path.stream()).toArray())
                .with("sandbox", workspace ? "workspace" : null);
    }

    private static String list(JsonNode saved) {
        if (saved.path("files").isEmpty()) {
            return "No data is saved.\n";
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(List.of("BYTES", "CHANGED", "PATH"));
        for (JsonNode file : saved.path("files")) {
            rows.add(List.of(
                    file.path("size").asString(),
                    TerminalText.time(file.path("modifiedAt").asString()),
                    file.path("path").asString()));
        }
        return TerminalText.table(rows)
                + "Save %s, of %s. These saves are kept: %s.\n"
                        .formatted(
                                saved.path("save"),
                                TerminalText.time(saved.path("savedAt").asString()),
                                String.join(", ", saved.path("saves").findValuesAsString("save")));
    }
}
