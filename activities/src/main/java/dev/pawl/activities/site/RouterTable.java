package dev.pawl.activities.site;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the routes that a source file declares for a router: as elements, as objects, or as calls. */
final class RouterTable {
    private static final int DEEPEST = 20;
    private static final String STRING = "\"[^\"\\n]*+\"|'[^'\\n]*+'|`[^`\\n]*+`";
    private static final Pattern TOKEN = Pattern.compile(
            STRING
                    + "|(?<!:)//.*+|(?<=\\s)/\\*[^\\n]{0,200}?\\*/|</?Route\\b|/?>|=>|\\b(?:route|index|layout|prefix)\\(|[{}()]");
    private static final Pattern PATH_KEY = Pattern.compile("\\bpath\\s*+(?::|=\\s*+\\{?)\\s*+$");
    private static final Pattern COMPONENT =
            Pattern.compile("\\b(?:element|[cC]omponents?|lazy|loadComponent|loadChildren)\\s*+[:(,]");
    private static final Pattern WORD = Pattern.compile("[\\w$]++|" + STRING);
    private static final Pattern HAS_ROUTES = Pattern.compile("<Route\\b|\\bpath\\s*+:|@react-router/dev/routes");

    /** @param words the names and quoted texts in its declaration, and in those of the routes around it */
    record Entry(String path, Set<String> words) {}

    private static final class Node {
        final String opener;
        final int start;
        final List<Node> children = new ArrayList<>();
        int end;
        boolean inTag;

        @Nullable
        String path;

        Node(String opener, int start) {
            this.opener = opener;
            this.start = start;
            inTag = opener.equals("<Route");
        }
    }

    private final String source;
    private final boolean hasCalls;
    private final List<Entry> entries = new ArrayList<>();

    private RouterTable(String source) {
        this.source = source;
        hasCalls = source.contains("@react-router/dev/routes");
    }

    static List<Entry> of(String source) {
        RouterTable table = new RouterTable(source);
        if (HAS_ROUTES.matcher(source).find()) {
            table.parse().children.forEach(node -> table.collect(node, "", Set.of(), 0));
        }
        return table.entries;
    }

    /** Keeps only the brackets and tags that are routes, each beneath the one that it stands in. */
    private Node parse() {
        Node top = new Node("", 0);
        Deque<Node> open = new ArrayDeque<>(List.of(top));
        for (Matcher token = TOKEN.matcher(source); token.find(); ) {
            String text = token.group();
            Node node = open.getFirst();
            if (text.matches("<Route|\\{|\\w*\\(")) {
                open.push(new Node(text, token.start()));
            } else if (text.equals(">")) {
                node.inTag = false;
            } else if (closes(text, node)) {
                node.end = token.end();
                open.pop();
                boolean isRoute = node.path != null || node.opener.equals("<Route") || isCall(node);
                open.getFirst().children.addAll(isRoute ? List.of(node) : node.children);
            } else if ("\"'`".indexOf(text.charAt(0)) >= 0) {
                notePath(open, token.start(), text.substring(1, text.length() - 1));
            }
        }
        // An apostrophe in a page's text can hide a bracket.
        open.stream().filter(node -> !node.opener.isEmpty()).forEach(node -> top.children.addAll(node.children));
        return top;
    }

    private static boolean closes(String text, Node node) {
        return switch (text) {
            case "}" -> node.opener.equals("{");
            case ")" -> node.opener.endsWith("(");
            case "/>" -> node.inTag;
            case "</Route" -> node.opener.equals("<Route");
            default -> false;
        };
    }

    private void notePath(Deque<Node> open, int at, String text) {
        String before = source.substring(Math.max(0, at - 20), at);
        Node node = before.endsWith("={") ? open.stream().skip(1).findFirst().orElseThrow() : open.getFirst();
        boolean isFirstArgument = isCall(node) && node.opener.matches("(?:route|prefix)\\(");
        if (node.path == null
                && !text.contains("${")
                && (isFirstArgument || PATH_KEY.matcher(before).find())) {
            node.path = text;
        }
    }

    private boolean isCall(Node node) {
        return hasCalls && node.opener.matches("\\w+\\(");
    }

    private void collect(Node node, String parentPath, Set<String> parentWords, int depth) {
        StringBuilder own = new StringBuilder();
        int from = node.start;
        for (Node child : node.children) {
            own.append(source, Math.min(from, child.start), child.start);
            from = child.end;
        }
        own.append(source, from, node.end);
        String relative = Objects.toString(node.path, "");
        String path = relative.startsWith("/") ? relative : parentPath + "/" + relative;
        Set<String> words = new HashSet<>(parentWords);
        WORD.matcher(own).results().forEach(word -> words.add(word.group().replaceAll("[\"'`]", "")));
        // A menu's entries have paths too, but no component.
        boolean showsSomething =
                node.opener.equals("{") ? COMPONENT.matcher(own).find() : !node.opener.equals("prefix(");
        if (showsSomething && (node.path != null || node.children.isEmpty())) {
            entries.add(new Entry(path, words));
        }
        if (depth < DEEPEST) {
            node.children.forEach(child -> collect(child, path, words, depth + 1));
        }
    }
}
