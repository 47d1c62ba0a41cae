package dev.pawl.cli;

import dev.pawl.cli.doctor.DoctorCommand;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The root of the command line. It exits with 0 on success, 1 on a failure and 2 on a wrong use. */
@Command(
        name = "pawl",
        description = "Turns a folder of source files into a running preview.",
        subcommands = {BuildCommand.class, DoctorCommand.class},
        footer = "%nThe API is found from PAWL_API_URL and PAWL_API_KEY, or else is that of a running bin/dev.")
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
        System.exit(commandLine(System.getenv()).execute(arguments));
    }

    /** The command, ready to execute. It reads the given variables in place of the process's own. */
    public static CommandLine commandLine(Map<String, String> environment) {
        return new CommandLine(new Pawl(environment))
                .setExpandAtFiles(false) // A folder's name may start with @.
                .setExecutionExceptionHandler(Pawl::explain);
    }

    /** The variables that subcommands read. */
    public Map<String, String> environment() {
        return environment;
    }

    private static int explain(Exception failure, CommandLine command, ParseResult parsed) throws Exception {
        if (!(failure instanceof CliException)) {
            throw failure;
        }
        command.getErr().println("pawl: " + Text.printable(String.valueOf(failure.getMessage())));
        return CommandLine.ExitCode.SOFTWARE;
    }
}
