package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.EventFeed;
import dev.pawl.cli.api.Pages;
import dev.pawl.cli.display.Output;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "logs", description = "Print what a project's installs and servers wrote.")
final class LogsCommand extends ProjectCommand {
    @Option(
            names = {"-f", "--follow"},
            description = "Go on printing new lines, until Ctrl-C.")
    boolean follow;

    @Option(
            names = {"-n", "--tail"},
            paramLabel = "N",
            description = "Start with the last N lines, and not with all.")
    @Nullable
    Integer tail;

    @Option(names = "--version", paramLabel = "N", description = "Only the lines of this version.")
    @Nullable
    Long version;

    private String lastId = "0";

    @Override
    protected void checkArguments() {
        if (tail != null && tail < 0) {
            throw wrongUse("--tail takes a number from 0 up.");
        }
    }

    @Override
    protected int run(ApiClient api, Output out) throws InterruptedException {
        Deque<JsonNode> held = new ArrayDeque<>();
        Pages.read(api, route("logs").with("version", version), "lines", "after", Long.MAX_VALUE, line -> {
            lastId = line.path("id").asString();
            if (tail == null) {
                show(line, out);
            } else if (held.add(line) && held.size() > tail) {
                held.remove();
            }
        });
        held.forEach(line -> show(line, out));
        return follow ? follow(api, out) : 0;
    }

    /** Ends only by a failure, such as that the project is gone. */
    private int follow(ApiClient api, Output out) throws InterruptedException {
        return new EventFeed(api, route("events"), EventFeed.PATIENCE, out::note)
                .after(lastId)
                .<Integer>follow(
                        event -> {
                            if (event.name().equals("log") && isWanted(event.data())) {
                                show(event.data(), out);
                            }
                        },
                        () -> {
                            api.get(route());
                            return Optional.empty();
                        });
    }

    private boolean isWanted(JsonNode line) {
        return version == null || line.path("version").asLong(0) == version;
    }

    private static void show(JsonNode line, Output out) {
        out.showNext(
                line.deepCopy().asObject().retain("version", "source", "line"),
                () -> line.path("line").asString() + "\n");
    }
}
