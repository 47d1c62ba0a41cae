package dev.pawl.activities.recipe;

/**
 * How a version's server starts.
 *
 * @param setup bash that runs before the command
 */
record ServerStart(String setup, String command, int port, boolean hotReloads) {
    String script() {
        return setup + command + "\n";
    }
}
