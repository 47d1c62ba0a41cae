package dev.pawl.cli.display;

import java.io.PrintWriter;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import tools.jackson.databind.JsonNode;

/** Where a command's results go: to stdout, as text or as JSON, and with nothing in them that drives a terminal. */
public final class Output {
    /** Whoever read stdout has had enough, as {@code head} does. */
    public static final class Closed extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final PrintWriter out;
    private final PrintWriter err;
    private final Ansi ansi;
    private final boolean json;

    public Output(CommandLine command, boolean json) {
        this.out = command.getOut();
        this.err = command.getErr();
        this.ansi = json ? Ansi.OFF : command.getColorScheme().ansi();
        this.json = json;
    }

    /** Prints a command's one result. The text brings its own line ends. */
    public void show(JsonNode value, Supplier<String> text) {
        write(json ? TerminalText.printableJson(value.toPrettyString()) + "\n" : TerminalText.printable(text.get()));
    }

    /** Prints one of many results, which as JSON take a line each. */
    public void showNext(JsonNode value, Supplier<String> text) {
        write(json ? TerminalText.printableJson(value.toString()) + "\n" : TerminalText.printable(text.get()));
    }

    /** Tells the user something that is no part of the result. */
    public void note(String message) {
        writeError("pawl: " + TerminalText.printable(message) + "\n");
    }

    /** A display of builds' steps, which the caller closes. */
    public StepDisplay progress() {
        return new StepDisplay(json ? err : out, ansi);
    }

    public boolean hasColour() {
        return ansi.enabled();
    }

    /** Prints the text as it is. */
    public void write(String text) {
        out.print(text);
        if (out.checkError()) {
            throw new Closed();
        }
    }

    /** Prints the text to stderr as it is. */
    public void writeError(String text) {
        err.print(text);
        err.flush();
    }
}
