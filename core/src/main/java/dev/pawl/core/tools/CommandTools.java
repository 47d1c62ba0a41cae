package dev.pawl.core.tools;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.pawl.core.build.ErrorView;
import dev.pawl.core.build.VerdictText;
import dev.pawl.core.memory.Budget;
import dev.pawl.core.memory.Lazy;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.core.workspace.ArtifactView;
import dev.pawl.core.workspace.CommandRequest;
import dev.pawl.core.workspace.CommandService;
import dev.pawl.core.workspace.CommandView;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tools that run commands in the project's workspace. */
record CommandTools(CommandService commands, BuildText verdicts, NodeBudget budget) {
    private static final int STDOUT_CHARS = 14_000;
    private static final int STDERR_CHARS = 8000;

    record Run(
            @JsonPropertyDescription("A bash script. It gets no input, and every process that it starts ends with it.")
            String command,

            @JsonPropertyDescription("The working directory. By default the project's root.") @Nullable
            String cwd,

            @JsonPropertyDescription("Environment variables. The project's own are not passed on.")
            @JsonSetter(contentNulls = Nulls.FAIL)
            @Nullable
            Map<String, String> env,

            @JsonPropertyDescription("When to kill it, up to 3600. Default 240.") @Nullable
            Integer timeoutSeconds) {}

    record Status(
            @JsonPropertyDescription("The command's number, as run_command gave it.")
            Integer id,

            @JsonPropertyDescription("true kills the command. Default false.") @Nullable
            Boolean cancel) {}

    /** A command without its output, which the text has. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Facts(
            int id,
            String status,
            @Nullable Integer exitCode,
            @Nullable Long durationMs,
            @Nullable Integer version,
            List<String> conflicts,
            List<ArtifactView> artifacts) {
        static Facts of(CommandView command) {
            return new Facts(
                    command.id(),
                    command.status(),
                    command.exitCode(),
                    command.durationMs(),
                    command.version(),
                    command.conflicts(),
                    command.artifacts());
        }
    }

    List<Tool<?>> tools() {
        return List.of(
                new Tool<>("run_command", Tool.Effect.REACHES_OUT, """
                        Run a shell command in a Linux sandbox that holds the project's newest files and its installed \
                        packages, such as a test, a type check or a script. Source files that it changes become a \
                        version, and you get its verdict. The user's attachments are in /home/user/attachments, and \
                        files that you leave in /home/user/output/display are stored for the user to download. The \
                        preview runs elsewhere, so never start a dev server here.""", Run.class, this::run),
                new Tool<>(
                        "command_status",
                        Tool.Effect.WRITES,
                        "Wait for a command that was still running, and get its output; or cancel it.",
                        Status.class,
                        this::status));
    }

    private CompletableFuture<ToolResult> run(Tool.Caller caller, Run run) {
        CommandRequest request = new CommandRequest(run.command(), run.cwd(), run.env(), run.timeoutSeconds());
        return report(
                caller,
                commands.run(caller.tenant(), caller.project(), request, caller.idempotencyKey(), caller.timeLeft()));
    }

    private CompletableFuture<ToolResult> status(Tool.Caller caller, Status status) {
        CompletableFuture<CommandService.Result> result = Boolean.TRUE.equals(status.cancel())
                ? commands.cancel(caller.tenant(), caller.project(), status.id(), caller.timeLeft())
                : commands.get(caller.tenant(), caller.project(), status.id(), caller.timeLeft());
        return report(caller, result);
    }

    /** On a thread of its own, since those that watch projects must not wait for memory. */
    private CompletableFuture<ToolResult> report(Tool.Caller caller, CompletableFuture<CommandService.Result> result) {
        return result.thenComposeAsync(
                command -> {
                    try (Budget.Hold _ =
                            budget.reply(caller.tenant(), command.view().heapBytes())) {
                        return report(
                                caller,
                                command.view().get(),
                                new Lazy<>(0, () -> Facts.of(command.summary().get())));
                    }
                },
                Thread::startVirtualThread);
    }

    private CompletableFuture<ToolResult> report(Tool.Caller caller, CommandView command, Lazy<Facts> facts) {
        ToolText output = describe(command);
        String failure = failure(command);
        Integer version = command.version();
        if (version == null) {
            return CompletableFuture.completedFuture(
                    ToolResult.of(output, facts).failedWith(failure));
        }
        return verdicts.await(caller, version, () -> output.line("It changed the source."))
                .thenApply(
                        verdict -> ToolResult.of(output, facts).failedWith(failure == null ? verdict.code() : failure));
    }

    private static ToolText describe(CommandView command) {
        ToolText output =
                new ToolText().clipped("Command " + command.id() + " " + outcome(command), ToolText.MAX_LINE_CHARS);
        section(output, "stdout:", command.stdout(), STDOUT_CHARS);
        section(output, "stderr:", command.stderr(), STDERR_CHARS);
        section(
                output,
                "Artifacts:",
                command.artifacts().stream()
                        .map(file -> file.path() + " (" + file.status() + ") " + Objects.toString(file.url(), ""))
                        .collect(Collectors.joining("\n")),
                ToolText.MAX_LINE_CHARS);
        section(
                output,
                "These files were edited meanwhile, and keep that edit in place of the command's:",
                String.join("\n", command.conflicts()),
                ToolText.MAX_LINE_CHARS);
        VerdictText.warnings(command.warnings()).forEach(output::line);
        return output;
    }

    private static void section(ToolText output, String title, @Nullable String text, int max) {
        if (text != null && !text.isBlank()) {
            output.line(title).clipped(text.stripTrailing(), max);
        }
    }

    private static String outcome(CommandView command) {
        ErrorView error = command.error();
        if (error != null) {
            return "failed on the platform's side. " + error.code() + ": " + error.message();
        }
        return switch (command.status()) {
            case "completed" -> "exited with code " + command.exitCode() + " after " + command.durationMs() + " ms.";
            case "timed_out" -> "was killed at its time limit.";
            case "cancelled" -> "was cancelled.";
            default ->
                "is still " + command.status() + ". Call command_status with id " + command.id() + " to wait for it.";
        };
    }

    private static @Nullable String failure(CommandView command) {
        ErrorView error = command.error();
        if (error != null) {
            return error.code().name();
        }
        return switch (command.status()) {
            case "completed" -> Objects.equals(command.exitCode(), 0) ? null : "NONZERO_EXIT";
            case "timed_out", "cancelled" -> command.status().toUpperCase(Locale.ROOT);
            default -> null;
        };
    }
}
