package dev.pawl.core.workspace;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.pawl.core.Required;
import dev.pawl.domain.command.CommandSpec;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A command for the workspace.
 *
 * @param command for bash
 * @param cwd absolute, or relative to the project's root, which is the default
 * @param env the only variables that it gets, beyond the template's own
 */
public record CommandRequest(
        @Required @Nullable String command,
        @Nullable String cwd,
        @JsonSetter(contentNulls = Nulls.FAIL) @Nullable Map<String, String> env,
        @Nullable Integer timeoutSeconds) {

    public CommandSpec toSpec() {
        return new CommandSpec(
                Objects.requireNonNullElse(command, ""),
                Objects.requireNonNullElse(cwd, "."),
                Objects.requireNonNullElse(env, Map.of()),
                Objects.requireNonNullElse(timeoutSeconds, CommandSpec.DEFAULT_TIMEOUT_SECONDS));
    }

    /** Leaves out every value, since any of them can hold a secret. */
    @Override
    public String toString() {
        return "CommandRequest";
    }
}
