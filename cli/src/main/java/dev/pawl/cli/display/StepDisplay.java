package dev.pawl.cli.display;

import dev.pawl.cli.api.Build;
import java.io.PrintWriter;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi;

/** Shows a build's steps as they happen: plain lines in a pipe, and a spinner with the latest log on a terminal. */
public final class StepDisplay implements AutoCloseable {
    private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
    private static final long FRAME_MILLIS = 100;
    private static final String CLEAR_LINE = "\r\033[K";
    private static final String WRAPPING_OFF = "\033[?7l";
    private static final String WRAPPING_ON = "\033[?7h";
    private static final Map<String, String> LABELS = Map.of(
            "create_sandbox", "Create sandbox",
            "write_files", "Write files",
            "install", "Install",
            "start", "Start server",
            "preview", "Check preview",
            "rollback", "Roll back",
            "pause", "Pause");

    private final PrintWriter out;
    private final Ansi ansi;
    private final ScheduledExecutorService ticker = Executors.newSingleThreadScheduledExecutor();
    private final Set<Build.Step> shown = new HashSet<>();
    private @Nullable String running;
    private long runningSince;
    private String lastLog = "";

    @SuppressWarnings("FutureReturnValueIgnored") // close() ends the ticks.
    public StepDisplay(PrintWriter out, Ansi ansi) {
        this.out = out;
        this.ansi = ansi;
        if (ansi.enabled()) {
            ticker.scheduleAtFixedRate(this::spin, 0, FRAME_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    /** Starts on the next build. */
    synchronized void headline(String text) {
        running = null;
        shown.clear();
        println(TerminalText.printable(text));
    }

    /** Shows the step, unless it has been shown in this state. */
    synchronized void step(Build.Step step) {
        if (!shown.add(new Build.Step(step.name(), step.status(), step.attempts(), null, step.reason()))) {
            return;
        }
        switch (step.status()) {
            case "done" -> end("@|green ✓|@", step);
            case "failed" -> end("@|red ✗|@", step);
            default -> begin(step);
        }
    }

    synchronized void log(String line) {
        if (!line.isBlank()) {
            lastLog = TerminalText.oneLine(line);
        }
    }

    public synchronized void note(String message) {
        println("  ! " + TerminalText.printable(message));
    }

    private void begin(Build.Step step) {
        running = step.name();
        runningSince = System.nanoTime();
        lastLog = "";
        String remarks = remarks(step);
        if (!ansi.enabled() || !remarks.isEmpty()) {
            println(("  … " + label(step.name()) + remarks).stripTrailing());
        }
    }

    private void end(String mark, Build.Step step) {
        if (step.name().equals(running)) {
            running = null;
        }
        String duration = step.durationMs() == null ? "" : TerminalText.duration(step.durationMs());
        println("  %s %s%8s%s".formatted(ansi.string(mark), label(step.name()), duration, remarks(step)));
    }

    private synchronized void spin() {
        if (running == null) {
            return;
        }
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - runningSince);
        char frame = SPINNER.charAt((int) (millis / FRAME_MILLIS % SPINNER.length()));
        String line = "  %s %s%8s  %s".formatted(frame, label(running), TerminalText.duration(millis), lastLog);
        out.print(CLEAR_LINE + WRAPPING_OFF + line + WRAPPING_ON);
        out.flush();
    }

    private void println(String line) {
        out.println(ansi.enabled() ? CLEAR_LINE + line : line);
        out.flush();
    }

    private static String label(String step) {
        return "%-15s".formatted(LABELS.getOrDefault(step, TerminalText.oneLine(step)));
    }

    private static String remarks(Build.Step step) {
        return (step.attempts() > 1 ? "  attempt " + step.attempts() : "")
                + (step.reason() == null ? "" : "  " + TerminalText.printable(step.reason()));
    }

    /** Takes the spinner away, so that other text can follow. */
    public synchronized void rest() {
        if (running != null && ansi.enabled()) {
            out.print(CLEAR_LINE);
            out.flush();
        }
        running = null;
    }

    @Override
    public void close() {
        ticker.shutdown();
        rest();
    }
}
