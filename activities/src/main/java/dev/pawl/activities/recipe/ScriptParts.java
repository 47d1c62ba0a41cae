package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.core.Resources;
import dev.pawl.core.sandbox.ShellWords;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pieces that the install and start scripts are made of. */
public final class ScriptParts {
    static final String INSTALL = resource("registries.sh") + resource("install.sh");

    static final String NPM_VARIABLES = resource("npm-variables.sh");
    private static final String PRELUDE = resource("prelude.sh");
    private static final Pattern YARN_VERSION = Pattern.compile("yarn@(\\d+\\.\\d+\\.\\d+)(?:\\+.*)?");

    private ScriptParts() {}

    static String prelude(Installer installer, Manifest manifest) {
        Matcher yarn = YARN_VERSION.matcher(manifest.text("/packageManager").orElse(""));
        return assign("installer", installer.id())
                + assign("berry_version", yarn.matches() ? yarn.group(1) : "4")
                + PRELUDE;
    }

    static String assign(String variable, String value) {
        return variable + "=" + ShellWords.quote(value) + "\n";
    }

    private static String resource(String name) {
        return new String(Resources.read(ScriptParts.class, name), UTF_8);
    }
}
