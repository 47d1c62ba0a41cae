package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Event;
import dev.pawl.cli.api.EventFeed;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.TerminalText;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "run",
        description = {
            "Run a command in the project's workspace. Ctrl-C cancels it.",
            "Exits with the command's code, or 124 if it timed out, 125 if Pawl failed, and 130 if it was cancelled."
        })
final class RunCommand extends ProjectCommand {
    // As timeout(1) and the shell have them.
    private static final int TIMED_OUT = 124;
    private static final int PAWL_FAILED = 125;
    private static final int CANCELLED = 130;

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "COMMAND",
            description = "A program and its arguments, or one quoted line for bash.")
    List<String> words = new ArrayList<>();

    @Option(names = "--cwd", paramLabel = "DIR", description = "Where to run it. By default, the project's root.")
    String cwd = ".";

    @Option(
            names = {"-e", "--env"},
            paramLabel = "NAME=VALUE",
            description = "A variable for the command.")
    Map<String, String> variables = new LinkedHashMap<>();

    @Option(names = "--timeout", paramLabel = "SECONDS", description = "By default, 240.")
    @Nullable
    Integer timeout;

    @Option(names = "--raw", description = "Keep control characters, such as colours.")
    boolean raw;

    private boolean streamEnded;

    @Override
    protected void checkArguments() {
        if (words.getFirst().equals("--")) {
            words = words.subList(1, words.size());
        }
        if (words.isEmpty() || words.getFirst().startsWith("-")) {
            throw wrongUse("Give the options, then the project, then the command.");
        }
    }

    @Override
    public Integer call() throws InterruptedException {
        try {
            return super.call();
        } catch (CliException e) {
            // Any lower code could be the command's own.
            new Output(spec.commandLine(), json).note(String.valueOf(e.getMessage()));
            return PAWL_FAILED;
        }
    }

    @Override
    protected int run(ApiClient api, Output out) throws InterruptedException {
        api.get(route()); // Or a slip in the name would make a project.
        try (var command = new RemoteCommand(api, project, out)) {
            long id = command.start(request());
            JsonNode ended = new EventFeed(api, route("commands", id, "events"), EventFeed.PATIENCE, out::note)
                    .follow(
                            event -> show(event, out),
                            () -> Optional.of(api.get(route("commands", id))).filter(latest -> streamEnded));
            command.ended();
            out.show(ended, () -> "");
            tellOfChanges(ended, out);
            return exitCode(ended, out);
        }
    }

    private Map<String, Object> request() {
        String script = words.size() == 1
                ? words.getFirst()
                : words.stream().map(RunCommand::quoted).collect(Collectors.joining(" "));
        var request = new LinkedHashMap<String, Object>(Map.of("command", script, "cwd", cwd, "env", variables));
        if (timeout != null) {
            request.put("timeoutSeconds", timeout);
        }
        return request;
    }

    private static String quoted(String word) {
        return word.matches("[\\w./:@=+,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private void show(Event event, Output out) {
        streamEnded |= event.name().equals("command");
        if (event.name().equals("output") && !json) {
            out.write(shown(event.data().path("stdout").asString("")));
            out.writeError(shown(event.data().path("stderr").asString("")));
        }
    }

    private String shown(String output) {
        return raw ? output : TerminalText.printable(output);
    }

    private void tellOfChanges(JsonNode ended, Output out) {
        if (ended.hasNonNull("version")) {
            out.note("Its changes to the source are version "
                    + ended.path("version").asString() + " of " + project + ".");
        }
        for (JsonNode path : ended.path("conflicts")) {
            out.note(path.asString() + " was also edited elsewhere. That edit stays; the command's is an artifact.");
        }
        for (JsonNode artifact : ended.path("artifacts")) {
            out.note("Artifact " + artifact.path("path").asString("") + ": "
                    + artifact.path("status").asString(""));
        }
        for (JsonNode warning : ended.path("warnings")) {
            out.note(warning.path("message").asString(""));
        }
    }

    private static int exitCode(JsonNode ended, Output out) {
        return switch (ended.path("status").asString()) {
            case "completed" -> ended.path("exitCode").asInt();
            case "timed_out" -> {
                out.note("The command ran out of time. --timeout gives it more.");
                yield TIMED_OUT;
            }
            case "cancelled" -> {
                out.note("The command was cancelled.");
                yield CANCELLED;
            }
            default -> throw new CliException(ended.at("/error/message").asString("The command failed."));
        };
    }
}
