package dev.pawl.cli.doctor;

import dev.pawl.cli.display.TerminalText;
import dev.pawl.e2b.client.E2bException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Runs checks, prints a line for each and keeps the verdict. A check returns what it learned, or throws. */
final class Checklist {
    private enum Grade {
        OK,
        WARN,
        FAIL
    }

    private final PrintWriter out;
    private final List<String> failed = new ArrayList<>();
    private final List<String> limits = new ArrayList<>();
    private volatile boolean stopped;
    private boolean finished;
    private boolean cutShort;

    Checklist(PrintWriter out) {
        this.out = out;
    }

    /** Something that Pawl cannot work without. */
    synchronized boolean require(String name, Supplier<String> check) {
        return proceeds() && run(name, check, Grade.FAIL);
    }

    /** Something that Pawl works without, at the stated price. */
    synchronized boolean prefer(String name, String price, Supplier<String> check) {
        if (!proceeds()) {
            return false;
        }
        boolean passed = run(name, check, Grade.WARN);
        if (!passed) {
            limits.add(price);
        }
        return passed;
    }

    /** Runs the last step, once. On Ctrl-C it waits for the check under way, which may be making something to remove. */
    void finish(String name, Supplier<String> cleanUp) {
        stopped = true;
        synchronized (this) {
            if (!finished) {
                finished = true;
                run(name, cleanUp, Grade.FAIL);
            }
        }
    }

    /** Prints the verdict, and says whether Pawl can work. */
    synchronized boolean conclude() {
        if (cutShort) {
            return false;
        }
        out.println();
        if (failed.isEmpty()) {
            out.println("Pawl can work with this account and template" + (limits.isEmpty() ? "." : ", with limits:"));
            limits.stream().distinct().forEach(limit -> out.println("- " + limit));
        } else {
            out.println("Pawl cannot work yet. Failed: " + String.join(", ", failed) + ".");
        }
        out.flush();
        return failed.isEmpty();
    }

    private boolean proceeds() {
        cutShort = stopped;
        return !cutShort;
    }

    private boolean run(String name, Supplier<String> check, Grade onFailure) {
        long startedAt = System.nanoTime();
        Grade grade = Grade.OK;
        String detail;
        try {
            detail = check.get();
        } catch (E2bException | Finding e) {
            grade = onFailure;
            detail = String.valueOf(e.getMessage());
        }
        if (grade == Grade.FAIL) {
            failed.add(name);
        }
        String time = TerminalText.duration(
                Duration.ofNanos(System.nanoTime() - startedAt).toMillis());
        out.println(String.format(
                        "%-4s  %-22s %7s  %s",
                        grade, name, time, TerminalText.printable(detail).replaceAll("\\s+", " "))
                .strip());
        out.flush();
        return grade == Grade.OK;
    }
}
