package dev.pawl.activities.diagnosis;

import com.google.re2j.Pattern;
import java.util.List;
import java.util.Optional;

/** The lines that a server printed about one error. */
record ErrorReport(List<String> lines) {
    private static final int MAX_LINES = 60;

    /** How many lines may lie between two titles of one report, as when a tool wraps the error of another. */
    private static final int MAX_GAP = 2;

    private static final Pattern TITLE =
            Pattern.compile("^\\s*(?:\\[\\w+\\] |✖ )?(?:\\w*(?:Error|Exception)(?: \\[\\w+\\])?(?: \\(\\d+\\))?: (.+)"
                    + "|⨯ (.+)|Internal server error: (.+)|(failed to load config from .+)|(Module not found: .+))"
                    + "|\\[vite\\] (?:\\(\\w+\\) )?(?:Internal server error|Pre-transform error|Error when evaluating SSR module \\S+): (.+)"
                    + "|^[\\d:]+ \\[ERROR\\] (.+)");
    private static final Pattern CARET = Pattern.compile("^\\s*\\^+\\s*$");

    /** The log's last report. */
    static Optional<ErrorReport> last(List<String> log) {
        int title = log.size() - 1;
        while (title >= 0 && !isTitle(log.get(title))) {
            title--;
        }
        if (title < 0) {
            return Optional.empty();
        }
        int start = title;
        for (int line = title - 1; line >= Math.max(0, start - MAX_GAP - 1) && title - line < 8; line--) {
            if (wraps(log.get(line))) {
                start = line;
            }
        }
        // Node puts the file, the source line and a caret above an uncaught error.
        for (int caret = Math.max(2, start - 2); caret < start; caret++) {
            if (CARET.matcher(log.get(caret)).matches()) {
                start = caret - 2;
            }
        }
        return Optional.of(new ErrorReport(log.subList(start, Math.min(log.size(), title + MAX_LINES))));
    }

    private static boolean isTitle(String line) {
        return TITLE.matcher(line).find();
    }

    /** Whether this is a title that says where, and leaves it to the next one to say what. */
    private static boolean wraps(String line) {
        String text = line.strip();
        return text.startsWith("⨯ ./")
                || text.startsWith("⨯ Failed to load")
                || text.startsWith("failed to load config");
    }

    /** The innermost title, with the name of the error's class. */
    String headline() {
        String line = lines.stream()
                .filter(ErrorReport::isTitle)
                .reduce((outer, inner) -> inner)
                .orElseThrow();
        String text = line.contains("[vite]")
                        || line.startsWith("Internal server error")
                        || line.contains("[ERROR]")
                        || line.contains("⨯")
                ? LogText.captured(List.of(line), TITLE).orElseThrow()
                : line;
        return LogText.relative(text.strip().replaceFirst("^✖ ", ""));
    }
}
