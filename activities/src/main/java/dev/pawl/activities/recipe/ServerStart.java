package dev.pawl.activities.recipe;

import dev.pawl.domain.build.Recipe;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a version's server starts.
 *
 * @param setup bash that runs before the command
 */
record ServerStart(
        String setup,
        String command,
        int port,
        boolean hotReloads,
        Recipe.@Nullable FrontEnd frontEnd,
        List<String> folders) {
    String script() {
        return setup + command + "\n";
    }
}
