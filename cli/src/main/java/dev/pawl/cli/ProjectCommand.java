package dev.pawl.cli;

import dev.pawl.cli.api.ProjectNames;
import dev.pawl.cli.api.Route;
import java.io.Console;
import java.util.function.Supplier;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Parameters;

/** A subcommand about one project that exists. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ProjectCommand extends ApiCommand {
    static final String HELP = "A project's name, or the folder that it is named after.";

    @Parameters(index = "0", paramLabel = "PROJECT", converter = Name.class, description = HELP)
    String project;

    static final class Name implements ITypeConverter<String> {
        @Override
        public String convert(String argument) {
            return ProjectNames.parse(argument);
        }
    }

    final Route route(Object... beneath) {
        return Route.project(project, beneath);
    }

    /** Throws unless the user says yes to deleting this. */
    @SuppressWarnings("SystemConsoleNull") // Where there always is a console, a pipe is asked too.
    final void confirm(String what, Supplier<String> question) {
        Console console = System.console();
        if (console == null) {
            throw wrongUse("There is no terminal to ask on. Pass --yes to delete " + what + ".");
        }
        String answer = console.readLine("%s [y/N] ", question.get());
        if (answer == null || !answer.strip().matches("(?i)y|yes")) {
            throw new CliException("Nothing was deleted.");
        }
    }
}
