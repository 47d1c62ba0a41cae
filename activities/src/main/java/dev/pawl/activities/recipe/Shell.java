package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pieces that the install and start scripts are made of. */
public final class Shell {
    static final String INSTALL = resource("registries.sh") + resource("install.sh");

    private static final String PRELUDE = resource("prelude.sh");
    private static final Pattern YARN_VERSION = Pattern.compile("yarn@(\\d+\\.\\d+\\.\\d+)(?:\\+.*)?");

    private Shell() {}

    static String prelude(Installer installer, Manifest manifest) {
        Matcher yarn = YARN_VERSION.matcher(manifest.text("/packageManager").orElse(""));
        return assign("installer", installer.id())
                + assign("berry_version", yarn.matches() ? yarn.group(1) : "4")
                + PRELUDE;
    }

    static String assign(String variable, String value) {
        return variable + "=" + quote(value) + "\n";
    }

    public static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(Shell.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
