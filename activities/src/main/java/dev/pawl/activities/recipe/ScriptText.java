package dev.pawl.activities.recipe;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the text of an install's script names.
 *
 * @param paths what may be a path that it reads, with a star for each part that is computed
 * @param commands those that it may run
 * @param listsFolders whether it may read a folder's files without naming each
 */
record ScriptText(Set<String> imports, Set<String> paths, List<ScriptCommand> commands, boolean listsFolders) {
    /** Anything longer is a bundle or data. */
    private static final int MOST_CHARS = 300_000;

    private static final Pattern COMMENT = Pattern.compile("(?m)^[ \\t]*+(?://|/?\\*[* ]|#[ !]).*+");
    private static final Pattern COMPUTED = Pattern.compile("\\$\\{[^{}\\n]{0,200}+}");
    /** Between the parts of a path, as in {@code join(root, "data", "a.json")}. */
    private static final Pattern JOINED = Pattern.compile("([\"'`])\\s{0,40}+,\\s{0,40}+[\"'`]");

    private static final Pattern JOIN_CALL =
            Pattern.compile("\\b(?:join|resolve)\\([^()]{0,400}+(?:\\(\\)[^()]{0,400}+)?");
    private static final Pattern LITERAL = Pattern.compile("(?:(?<imports>\\b(?:from|import|require)\\s?\\(?\\s{0,40}+)"
            + "|(?<unread>[=!]= ?|\\b(?:mkdir|writeFile|rm)(?:Sync)?\\((?:(?:path\\.)?(?:join|resolve)\\([\\w.]{1,40}+, ?)?))?"
            + "[\"'`](?<text>[^\"'`\\n]{0,300}+)[\"'`]");
    private static final Pattern PATH =
            Pattern.compile("[\\p{L}\\p{N}_.@*/{},\\[\\]+-]++(?: [\\p{L}\\p{N}_./-]++){0,2}");
    private static final Pattern LISTS =
            Pattern.compile("(?i)readdir|opendir|listdir|glob|walk|\\b(?:cp|copy)(?:Sync)?\\(");

    static ScriptText of(String path, String source) {
        String code =
                COMMENT.matcher(source.length() > MOST_CHARS ? "" : source).replaceAll("");
        boolean isShell = path.endsWith(".sh") || source.lines().limit(1).anyMatch(line -> line.matches("#!.*sh"));
        return isShell ? ofShell(code) : ofProgram(code);
    }

    private static ScriptText ofShell(String code) {
        List<ScriptCommand> commands = ScriptCommand.split(code);
        Set<String> paths = new LinkedHashSet<>();
        commands.stream()
                .filter(command -> !command.program().matches("echo|mkdir|rm|cd"))
                // The last word of a copy is where it goes.
                .flatMap(command -> command.words().stream()
                        .limit(command.words().size() - (command.program().equals("cp") ? 1L : 0L)))
                .map(word -> word.replaceFirst("^\\w+=", "").replaceFirst("^\\$\\{?\\w+}?/", ""))
                .filter(PATH.asMatchPredicate())
                .forEach(paths::add);
        return new ScriptText(Set.of(), paths, commands, true);
    }

    private static ScriptText ofProgram(String code) {
        String joined = JOIN_CALL
                .matcher(COMPUTED.matcher(code).replaceAll("*"))
                .replaceAll(call ->
                        Matcher.quoteReplacement(JOINED.matcher(call.group()).replaceAll("/")));
        Set<String> imports = new LinkedHashSet<>();
        Set<String> paths = new LinkedHashSet<>();
        List<ScriptCommand> commands = new ArrayList<>();
        for (Matcher literal = LITERAL.matcher(joined); literal.find(); ) {
            String text = String.valueOf(literal.group("text"));
            if (literal.group("imports") != null && !text.contains("*")) {
                imports.add(text);
            } else if (literal.group("unread") == null) {
                if (text.contains(" ")) {
                    commands.addAll(ScriptCommand.split(text));
                }
                if (PATH.matcher(text).matches() && !text.matches("[*/]+")) {
                    // What it is added to is most likely the script's folder.
                    paths.add(text.replaceFirst("^\\*?/", ""));
                }
            }
        }
        return new ScriptText(imports, paths, commands, LISTS.matcher(code).find());
    }
}
