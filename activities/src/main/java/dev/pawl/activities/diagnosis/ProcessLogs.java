package dev.pawl.activities.diagnosis;

import static java.util.Objects.requireNonNull;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Takes apart a log that several processes share, and finds one that has died while the job goes on. */
public final class ProcessLogs {
    private static final String CRASH =
            "Node\\.js v\\d|\\[nodemon\\] app crashed|Failed running '|\\[ERROR\\] \\d\\d:\\d\\d:\\d\\d |Bun v[\\d.]+ \\(Linux";

    /** Matches any line of which {@link #ofTheDead} may make something. */
    public static final String LAST_WORDS = CRASH + "| exited with code [1-9]";

    private static final int BANNER_LINES = 20;
    private static final Pattern CRASHED = Pattern.compile("^(?:" + CRASH + ")");
    private static final Pattern EXITED = Pattern.compile("^.+ exited with code [1-9]\\d*$");
    private static final Pattern LIKE_A_SERVER = Pattern.compile(
            "(?i)\\b(?:server?|api|back-?end|start|dev|node|nodemon|tsx|python3?|uvicorn|flask|vite|next)\\b");
    private static final Pattern LIKE_A_CHORE =
            Pattern.compile("(?i)\\b(?:open|lint|test|tsc|type-?check|types|electron)\\b");
    private static final Pattern REVIVED = Pattern.compile(
            "^\\[nodemon\\] (?:re)?starting|^Restarting |\\[tsx\\] .*Re(?:running|starting)|^\\[INFO\\] .*Restarting");

    /** Of concurrently, and of Turborepo and pnpm. */
    private static final Pattern LABEL = Pattern.compile("^(?:\\[[^\\]]{1,40}\\]|[\\w@/.-]+[: ][\\w:-]+:)(?: |$)");

    private ProcessLogs() {}

    /** The lines with no process's label before them. */
    static List<String> unlabelled(List<String> lines) {
        Set<String> labels = labels(lines);
        return lines.stream().map(line -> withoutLabel(line, labels)).toList();
    }

    /** The lines of the first process that died and was not started again, up to its death. */
    static Optional<List<String>> ofTheDead(List<String> lines) {
        Set<String> labels = labels(lines);
        Map<String, List<String>> byProcess = new HashMap<>();
        Map<String, Integer> deaths = new LinkedHashMap<>();
        for (String line : lines) {
            String text = withoutLabel(line, labels);
            String label = line.substring(0, line.length() - text.length()).strip();
            List<String> own = byProcess.computeIfAbsent(label, _ -> new ArrayList<>());
            own.add(text);
            if (REVIVED.matcher(text).find()) {
                deaths.remove(label);
            } else if (isDeath(own)) {
                deaths.putIfAbsent(label, own.size());
            }
        }
        return deaths.entrySet().stream()
                .findFirst()
                .map(death -> requireNonNull(byProcess.get(death.getKey())).subList(0, death.getValue()));
    }

    /** An app may print Node's version as a greeting, and a chore beside the servers may fail with no harm. */
    private static boolean isDeath(List<String> own) {
        String line = own.getLast();
        if (EXITED.matcher(line).matches()) {
            return LIKE_A_SERVER.matcher(line).find()
                    && !LIKE_A_CHORE.matcher(line).find();
        }
        if (line.startsWith("[ERROR]")) {
            return CRASHED.matcher(line).find()
                    && own.stream().limit(BANNER_LINES).anyMatch(each -> each.contains("ts-node-dev ver."));
        }
        return CRASHED.matcher(line).find()
                && (!line.startsWith("Node.js")
                        || (line.matches("\\S+ \\S+") && ErrorReport.last(own).isPresent()));
    }

    /** A tool's own tag, such as [vite], never stands alone or before word of an exit, and a label soon does. */
    private static Set<String> labels(List<String> lines) {
        Set<String> labels = new HashSet<>();
        for (String line : lines) {
            Matcher label = LABEL.matcher(line);
            if (label.find()
                    && (line.substring(label.end()).isBlank()
                            || EXITED.matcher(line).matches())) {
                labels.add(label.group().strip());
            }
        }
        return labels;
    }

    private static String withoutLabel(String line, Set<String> labels) {
        Matcher label = LABEL.matcher(line);
        return !labels.isEmpty()
                        && label.find()
                        && labels.contains(label.group().strip())
                ? line.substring(label.end())
                : line;
    }
}
