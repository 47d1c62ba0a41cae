package dev.pawl.activities.site;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What one source file says of the app's structure. It depends on the content alone.
 *
 * @param routes the entries of a router's table, if the file holds one
 * @param traits which of the {@link Trait}s it has
 */
public record Outline(List<Import> imports, List<RouterTable.Entry> routes, Set<Trait> traits) {
    static final Outline EMPTY = new Outline(List.of(), List.of(), Set.of());

    /** To JavaScript these are spaces, the byte order mark too. */
    private static final Pattern ODD_SPACE = Pattern.compile("[\\p{Zs}\\uFEFF&&[^ ]]");

    private static final Pattern COMMENT =
            Pattern.compile("(?m)^[ \\t]*+(?://.*+|\\{?/\\*(?s:.*?)(?:\\*/|\\z))|<!--(?s:.*?)(?:-->|\\z)");
    private static final Pattern IMPORT = Pattern.compile(
            "(?m)(?:(?:^|[;>])[ \\t]*+(?:import|export)\\b(?!\\s++type\\b)(?<names>[\\w\\s{},*$]{0,2000}?)(?:\\bfrom)?"
                    + "|(?:\\b(?<lazy>\\w++)\\s*+=[^;=\\n]{0,60}=>\\s*+)?\\b(?:import|require)\\s*+\\("
                    + "|@(?:import|use)|(?<tag><(?:script|link)\\b[^<>]{0,200}?\\b(?:src|href)=))"
                    + "\\s{0,100}+[\"'](?<specifier>[^\"'\\s]++)[\"']");

    /**
     * @param names those under which the file knows it
     * @param isModule false for a tag of a page, or a stylesheet's rule
     */
    public record Import(String specifier, int line, Set<String> names, boolean isModule) {}

    public enum Trait {
        MODULE("(?m)^[ \\t]*+(?:import|export)\\b|\\brequire\\("),
        READS_ITS_PACKAGE("\\bnpm_package_"),
        WHOLE_DOCUMENT("(?i)<html|<!doctype|<body"),
        HASH_ROUTER(
                "\\b(?:HashRouter|createWebHashHistory|createHashHistory|withHashLocation|useHashLocation)\\b|createHashRouter|useHash: true"),
        /** It expects to be reached from another page, or by somebody who has signed in. */
        NEEDS_CONTEXT(
                "\\b(?:location(?:\\(\\))?\\??\\.state|useLocation|[sS]earchParams|useSearchParams|(?:local|session)Storage"
                        + "|use(?:Auth|Session|User|Selector|Context)\\w*|use\\w{0,20}Store|user|currentUser|route\\.query)\\b");

        private final Pattern pattern;

        Trait(String regex) {
            pattern = Pattern.compile(regex);
        }
    }

    static Outline of(String source) {
        String code = COMMENT.matcher(ODD_SPACE.matcher(source).replaceAll(" "))
                .replaceAll(comment -> comment.group().replaceAll("[^\\n]+", ""));
        List<Import> imports = new ArrayList<>();
        int line = 1;
        int counted = 0;
        for (Matcher found = IMPORT.matcher(code); found.find(); counted = found.end()) {
            line += (int) code.substring(counted, found.end())
                    .chars()
                    .filter(letter -> letter == '\n')
                    .count();
            String names = Objects.toString(found.group("names"), "") + " " + Objects.toString(found.group("lazy"), "");
            imports.add(new Import(
                    requireNonNull(found.group("specifier")),
                    line,
                    Set.copyOf(List.of(names.strip().split("[^\\w$]+"))),
                    found.group("tag") == null && !found.group().startsWith("@")));
        }
        return new Outline(
                imports,
                RouterTable.of(code),
                Stream.of(Trait.values())
                        .filter(trait -> trait.pattern.matcher(code).find())
                        .collect(Collectors.toSet()));
    }
}
