package dev.pawl.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pawl.cli.display.TerminalText;
import dev.pawl.cli.doctor.DoctorCommand;
import dev.pawl.cli.keys.KeysCommand;
import java.io.PrintWriter;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The root of the command line. */
@Command(
        name = "pawl",
        description = "Turns a folder of source files into a running preview.",
        subcommands = {
            BuildCommand.class,
            WatchCommand.class,
            StatusCommand.class,
            LogsCommand.class,
            HistoryCommand.class,
            DiagnosticsCommand.class,
            VisitorErrorsCommand.class,
            DataCommand.class,
            DiffCommand.class,
            RestoreCommand.class,
            RunCommand.class,
            LifecycleCommand.Pause.class,
            LifecycleCommand.Resume.class,
            RemoveCommand.class,
            KeysCommand.class,
            DoctorCommand.class
        },
        footer = {
            "%nCalls PAWL_API_URL with PAWL_API_KEY, or else a running bin/dev.",
            "Exit codes: 0 done, 1 failed, 2 wrong use, 3 no answer, 4 refused by the API."
        })
public final class Pawl {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private final Map<String, String> environment;

    private Pawl(Map<String, String> environment) {
        this.environment = Map.copyOf(environment);
    }

    public static void main(String[] arguments) {
        // Unlike picocli's own writer, this one tells when a pipe has closed.
        var out = new PrintWriter(System.out, true, UTF_8);
        System.exit(commandLine(System.getenv()).setOut(out).execute(arguments));
    }

    /** The command, ready to execute. It reads the given variables in place of the process's own. */
    public static CommandLine commandLine(Map<String, String> environment) {
        CommandLine pawl = new CommandLine(new Pawl(environment))
                .setExpandAtFiles(false) // A folder's name may start with @.
                .setExecutionExceptionHandler(Pawl::explain);
        // What follows the project belongs to the command that is run.
        requireNonNull(pawl.getSubcommands().get("run")).setStopAtPositional(true);
        return pawl;
    }

    /** The variables that subcommands read. */
    public Map<String, String> environment() {
        return environment;
    }

    private static int explain(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        if (!(failure instanceof CliException explained)) {
            throw failure;
        }
        command.getErr().println("pawl: " + TerminalText.printable(String.valueOf(failure.getMessage())));
        return explained.exitCode();
    }
}
