package dev.pawl.domain.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.project.SettingsRules;
import java.util.Map;

/**
 * A command for the workspace. It cannot be made past a limit.
 *
 * @param command for bash
 * @param cwd absolute, or relative to the project's root
 */
public record CommandSpec(String command, String cwd, Map<String, String> env, int timeoutSeconds) {
    public static final int DEFAULT_TIMEOUT_SECONDS = 240;

    private static final int MAX_TIMEOUT_SECONDS = 3600;

    /** Linux takes no argument over 128 KiB. */
    private static final int COMMAND_BYTES = 120_000;

    public CommandSpec {
        env = Map.copyOf(env);
        if (command.isBlank()) {
            throw invalid("command is missing or empty.");
        }
        Limits.check(command.getBytes(UTF_8).length, COMMAND_BYTES, "The size of command in bytes");
        Limits.check(cwd.length(), Limits.PATH_BYTES, "The length of cwd");
        if (command.indexOf(0) >= 0 || cwd.indexOf(0) >= 0) {
            throw invalid("command and cwd cannot have a NUL character.");
        }
        if (timeoutSeconds < 1 || timeoutSeconds > MAX_TIMEOUT_SECONDS) {
            throw invalid("timeoutSeconds must be from 1 to " + MAX_TIMEOUT_SECONDS + ".");
        }
        SettingsRules.checkEnv(env);
    }

    private static Refusal invalid(String message) {
        return new Refusal(Refusal.Code.INVALID_COMMAND, message);
    }

    /** Leaves out every value, since any of them can hold a secret. */
    @Override
    public String toString() {
        return "CommandSpec[env=" + env.keySet() + "]";
    }
}
