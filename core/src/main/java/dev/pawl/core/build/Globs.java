package dev.pawl.core.build;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.SandboxLayout;
import java.util.function.Predicate;

/** Path patterns as in .gitignore, with {@code {a,b}} for alternatives. They run on RE2, so none can backtrack. */
final class Globs {
    private static final int MAX_CHARS = 256;

    private Globs() {}

    static Predicate<String> matcher(String glob) {
        Limits.check(glob.length(), MAX_CHARS, "The length of glob");
        if (glob.isBlank() || glob.startsWith("!")) {
            throw invalid();
        }
        String rooted = glob.startsWith(SandboxLayout.PROJECT + "/")
                ? glob.substring(SandboxLayout.PROJECT.length())
                : glob.replaceFirst("^\\./", "/");
        boolean foldersOnly = rooted.endsWith("/");
        String body = foldersOnly ? rooted.substring(0, rooted.length() - 1) : rooted;
        try {
            Pattern pattern = Pattern.compile((body.contains("/") ? "" : "(?:.*/)?")
                    + translate(body.replaceFirst("^/", ""))
                    + (foldersOnly ? "/.*" : "(?:/.*)?"));
            return path -> pattern.matcher(path).matches();
        } catch (PatternSyntaxException e) {
            throw invalid();
        }
    }

    private static String translate(String glob) {
        StringBuilder regex = new StringBuilder();
        int openBraces = 0;
        for (int at = 0; at < glob.length(); ) {
            String token = token(glob, at);
            at += token.length();
            if (token.equals("{")) {
                openBraces++;
                regex.append("(?:");
            } else if (openBraces > 0 && token.equals(",")) {
                regex.append('|');
            } else if (openBraces > 0 && token.equals("}")) {
                openBraces--;
                regex.append(')');
            } else {
                regex.append(regexOf(token));
            }
        }
        return regex.toString();
    }

    private static String token(String glob, int at) {
        if (glob.startsWith("**", at)) {
            return glob.startsWith("**/", at) ? "**/" : "**";
        }
        int close = glob.charAt(at) == '[' ? glob.indexOf(']', at + 2) : -1;
        if (close > 0) {
            return glob.substring(at, close + 1);
        }
        boolean escapes = glob.charAt(at) == '\\' && at + 1 < glob.length();
        return glob.substring(at, glob.offsetByCodePoints(at, escapes ? 2 : 1));
    }

    private static String regexOf(String token) {
        if (token.length() > 1 && token.startsWith("[")) {
            return brackets(token);
        }
        return switch (token) {
            case "**/" -> "(?:.*/)?";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default -> Pattern.quote(token.length() > 1 && token.startsWith("\\") ? token.substring(1) : token);
        };
    }

    /** A set of characters also stands for itself, since routes have names such as {@code [id].tsx}. */
    private static String brackets(String token) {
        String members = token.substring(1, token.length() - 1).replaceFirst("^!", "^");
        String set = "[" + members.replace("\\", "\\\\").replace("[", "\\[") + "]";
        try {
            return "(?:" + Pattern.compile(set).pattern() + "|" + Pattern.quote(token) + ")";
        } catch (PatternSyntaxException e) {
            return Pattern.quote(token);
        }
    }

    private static Refusal invalid() {
        return Refusal.invalid(
                "glob must be a pattern such as src/**/*.{ts,tsx}, with each brace closed and no leading !.");
    }
}
