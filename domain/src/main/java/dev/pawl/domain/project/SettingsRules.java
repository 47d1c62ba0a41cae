package dev.pawl.domain.project;

import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.SandboxLayout;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a caller may put in a project's settings. */
public final class SettingsRules {
    private static final int ENV_NAMES = 500;
    private static final int VALUE_CHARS = 32 << 10;

    /** Linux starts no program with more. */
    private static final int ENV_CHARS = 2 << 20;

    private static final int CHECK_PATHS = 20;
    private static final int DATA_PATHS = 100;
    private static final Pattern DATA_PATH = Pattern.compile("!?+(?![\\s#]|\\.\\.?/)[^\\p{Cntrl}\\\\]{1,256}");
    private static final Pattern ENV_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,255}");
    private static final Pattern CHECK_PATH = Pattern.compile("/(?!/)[^\\p{Cntrl}\\\\]{0,2047}");
    private static final Pattern TEMPLATE = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._:/-]{0,255}");

    private SettingsRules() {}

    public static Settings check(Settings settings) {
        checkEnv(settings.env());
        checkText("installCommand", settings.installCommand());
        checkText("startCommand", settings.startCommand());
        require(
                settings.startCommand() == null || !settings.startCommand().isBlank(),
                "startCommand is empty. Send null to have it detected.");
        Integer port = settings.port();
        if (port != null) {
            checkPort("port", port);
        }
        Limits.check(settings.checkPaths().size(), CHECK_PATHS, "The number of checkPaths");
        for (String path : settings.checkPaths()) {
            require(
                    CHECK_PATH.matcher(path).matches(),
                    "Each of checkPaths is a path of the app, such as /about: " + path);
        }
        require(
                settings.template() == null
                        || TEMPLATE.matcher(settings.template()).matches(),
                "template is not an E2B template name or id.");
        Limits.check(settings.dataPaths().size(), DATA_PATHS, "The number of dataPaths");
        for (String path : settings.dataPaths()) {
            require(
                    DATA_PATH.matcher(path).matches(),
                    "Each of dataPaths is a pattern from the project's root, such as dist/orders.csv, or !tmp/ to leave out: "
                            + path);
        }
        ServiceRules.check(settings);
        Limits.check(settings.envChars(), ENV_CHARS, "The length of all env names and values together");
        return settings;
    }

    public static void checkEnv(Map<String, String> env) {
        Limits.check(env.size(), ENV_NAMES, "The number of env variables");
        env.forEach((name, value) -> {
            require(
                    ENV_NAME.matcher(name).matches(),
                    "An env name has letters, digits and underscores, and no digit first: " + name);
            checkText("env." + name, value);
        });
    }

    static void checkPort(String field, int port) {
        require(port >= 1024 && port <= 65535, field + " must be from 1024 to 65535.");
        require(
                port != SandboxLayout.FRONT_PORT
                        && port != SandboxLayout.CONTROL_PORT
                        && port != SandboxLayout.SERVICES_PORT,
                field + " " + port + " is taken by Pawl's sidecar.");
    }

    static void checkText(String field, @Nullable String text) {
        if (text != null) {
            Limits.check(text.length(), VALUE_CHARS, "The length of " + field);
            require(text.indexOf(0) < 0, field + " has a NUL character.");
        }
    }

    static void require(boolean condition, String message) {
        if (!condition) {
            throw new Refusal(Refusal.Code.INVALID_SETTINGS, message);
        }
    }
}
