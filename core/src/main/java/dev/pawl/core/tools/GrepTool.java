package dev.pawl.core.tools;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.pawl.core.Texts;
import dev.pawl.core.build.FileService;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Searches stored files. It wakes nothing. */
final class GrepTool {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(5);
    private static final int MAX_CONTEXT = 10;
    private static final int LINE_CHARS = 400;

    record Grep(
            @JsonPropertyDescription(
                    "A regular expression in RE2's syntax, matched against each line. Escape ( ) [ ] { } and . to find them as text.")
            String pattern,

            @JsonPropertyDescription("Search only these files, such as src or *.{ts,tsx}.") @Nullable
            String glob,

            @JsonPropertyDescription("Default false.") @Nullable
            Boolean ignoreCase,

            @JsonPropertyDescription("How many lines to show before and after each match, up to 10. Default 0.")
            @Nullable
            Integer context,

            @JsonPropertyDescription(Arguments.VERSION) @Nullable
            Integer version) {}

    private final BoundedRegex search;
    private final int context;
    private final ToolText output = new ToolText();
    private String reached = "";
    private long matches;
    private long shown;
    private boolean full;
    private boolean clipped;

    private GrepTool(Grep grep) {
        search = new BoundedRegex(grep.pattern(), Boolean.TRUE.equals(grep.ignoreCase()), TIME_LIMIT);
        context = Arguments.within("context", grep.context(), 0, 0, MAX_CONTEXT);
    }

    static Tool<Grep> tool(FileService files) {
        return Tool.reading("grep", """
                Search the text files of the project. Each match comes back as path:line:text, and each line of \
                context as path-line-text.""", Grep.class, (caller, grep) -> new GrepTool(grep).run(files, caller, grep));
    }

    private ToolResult run(FileService files, Tool.Caller caller, Grep grep) {
        try {
            files.readEach(
                    caller.tenant(),
                    caller.project(),
                    Arguments.version(grep.version()),
                    grep.glob(),
                    (path, content) -> Texts.of(content).ifPresent(text -> searchFile(path, text)));
            if (matches == 0) {
                output.line("No line matches.");
            }
        } catch (BoundedRegex.OutOfTime e) {
            output.leftOut("The search ran out of time in " + reached
                    + ", and later files are left out. Narrow the glob, or simplify the pattern.");
        }
        if (clipped) {
            output.leftOut("Long lines are cut at each …");
        }
        if (shown < matches) {
            output.leftOut((matches - shown) + " more matches are left out. Narrow the pattern or the glob.");
        }
        return ToolResult.of(output, Map.of("matches", matches));
    }

    private void searchFile(String path, String text) {
        reached = path;
        Deque<String> before = new ArrayDeque<>();
        int after = 0;
        Iterator<String> lines = text.replaceFirst("^\uFEFF", "").lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next();
            int at = search.find(line);
            if (at >= 0) {
                while (!before.isEmpty()) {
                    show(path + "-" + (number - before.size()) + "-", before.removeFirst(), 0);
                }
                show(path + ":" + number + ":", line, at);
                matches++;
                shown += full ? 0 : 1;
                after = context;
            } else if (after > 0) {
                show(path + "-" + number + "-", line, 0);
                after--;
            } else {
                before.addLast(line);
                if (before.size() > context) {
                    before.removeFirst();
                }
            }
        }
    }

    /** Of a long line, as in minified code, shows the part around {@code at}. */
    private void show(String place, String line, int at) {
        int from = line.length() <= LINE_CHARS ? 0 : Math.max(0, at - LINE_CHARS / 4);
        int to = Math.min(line.length(), from + LINE_CHARS);
        full = full
                || !output.offer(place
                        + (from > 0 ? "…" : "")
                        + ToolText.slice(line, from, to)
                        + (to < line.length() ? "…" : ""));
        clipped |= !full && line.length() > LINE_CHARS;
    }
}
