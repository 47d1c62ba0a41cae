package dev.pawl.activities.site;

import dev.pawl.core.sandbox.CheckRequest;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of an app's pages.
 *
 * @param name its path, with ":" for a dynamic segment and "*" for any number of them
 * @param files those that make it, before what they import
 * @param inPage whether a router in the browser shows it
 * @param stray whether it is an HTML file in a folder that may not be meant for visitors
 */
public record Route(String name, Set<String> files, boolean inPage, boolean stray) {
    public static final String ROOT = "/";

    private static final Pattern UNSEEN = Pattern.compile("|\\.|_.*|index|route|\\(.*\\)|\\[\\[.*]]|\\{-\\$.*|:.*[?*]");
    private static final Pattern REST = Pattern.compile("\\[\\.\\.\\..*|\\$|\\*.*|:.*\\(\\.\\*\\).*");
    private static final Pattern DYNAMIC = Pattern.compile(".*[\\[$:].*");

    /** Opening such a page does something, whatever its method. */
    private static final Pattern HAS_EFFECT = Pattern.compile(
            "(?i)/(?:(?:log|sign)[-_]?(?:out|off)|delete|remove|destroy|clear|reset|seed|unsubscribe|cancel)(?:/|$|\\.)");

    /** The name for a path as any framework or router spells it. Groups and optional segments are left out. */
    static String nameOf(String path) {
        return Stream.of(path.split("/"))
                .map(segment -> segment.replaceFirst("(?<=.)[_+]$", ""))
                .filter(segment -> REST.matcher(segment).matches()
                        || !UNSEEN.matcher(segment).matches())
                .map(segment -> REST.matcher(segment).matches()
                        ? "*"
                        : DYNAMIC.matcher(segment).matches() ? ":" : segment)
                .collect(Collectors.joining("/", "/", ""));
    }

    public boolean isDynamic() {
        return name.contains(":") || name.contains("*");
    }

    /** Matches the paths of this route, in the syntax that Java and JavaScript share. */
    public String pattern() {
        return "^"
                + name.replaceAll("[^\\w/:*#-]", "[$0]").replace(":", "[^/]+").replace("*", ".+") + "/?$";
    }

    /** The page that most likely links to a dynamic one. */
    String parent() {
        return name.replaceFirst("/[:*].*", "");
    }

    /** A route for whatever no other one matches shows nothing about the links that it would take. */
    boolean isWorthOpening() {
        return !name.matches("(?:/#)?/\\*?") && !HAS_EFFECT.matcher(name).find();
    }

    /** @param example a path of a dynamic route that an earlier check opened */
    public CheckRequest.Route toOpen(@Nullable String example) {
        return isDynamic()
                ? new CheckRequest.Route(name, pattern(), example, inPage)
                : new CheckRequest.Route(name, null, name, inPage);
    }
}
