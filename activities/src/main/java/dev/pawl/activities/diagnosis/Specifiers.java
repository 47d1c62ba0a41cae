package dev.pawl.activities.diagnosis;

import static java.util.Objects.requireNonNull;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Reads package names out of imports, paths and registry URLs. */
public final class Specifiers {
    private static final String MODULES = "node_modules/";
    private static final Pattern NAME = Pattern.compile("^(?:@[\\w.-]+/)?\\w[\\w.-]*");
    private static final Pattern NAME_IN_URL = Pattern.compile("/((?:@[^/]+/)?[^/]+?)(?:/-/.*)?$");

    private Specifiers() {}

    /** The package of `name@range`, `name/deep/path` or a path in node_modules. A project's file or alias has none. */
    public static Optional<String> packageOf(String specifier) {
        int modules = specifier.lastIndexOf(MODULES);
        Matcher name = NAME.matcher(modules < 0 ? specifier : specifier.substring(modules + MODULES.length()));
        return name.find() && !specifier.startsWith("src/") ? Optional.of(name.group()) : Optional.empty();
    }

    static Optional<String> packageAt(String url) {
        Matcher name = NAME_IN_URL.matcher(decode(url));
        return name.find() ? packageOf(requireNonNull(name.group(1))) : Optional.empty();
    }

    static String decode(String url) {
        try {
            return URLDecoder.decode(url.replace("+", "%2B"), StandardCharsets.UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return url;
        }
    }
}
