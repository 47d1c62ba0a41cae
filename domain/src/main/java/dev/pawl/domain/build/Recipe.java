package dev.pawl.domain.build;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How to install and start one version, detected from its files and overridden by its settings.
 *
 * @param install null when there is nothing to install
 * @param startScript bash, run in the project's root with the settings' env and PORT exported
 * @param port the port to expect, and the value of PORT
 * @param portIsFixed whether the settings name the port; otherwise any port that the server opens will do
 * @param hotReloads whether the running server picks up changed source files by itself
 * @param tools programs that the template must have on its PATH for these scripts
 * @param folders those of the packages beneath the root that the start script runs, each with its final slash
 */
public record Recipe(
        @Nullable Install install,
        String startScript,
        int port,
        boolean portIsFixed,
        boolean hotReloads,
        List<String> tools,
        @Nullable FrontEnd frontEnd,
        List<String> folders) {

    public static final int DEFAULT_PORT = 3000;

    public String serverScript() {
        return "export PORT=" + port + "\n" + startScript;
    }

    /**
     * The dev server that the start script runs.
     *
     * @param folder empty for the root, or with its final slash
     * @param program matches its process
     */
    public record FrontEnd(String folder, String program) {}

    /**
     * One set of dependencies.
     *
     * @param script bash, run in the project's root with the settings' env exported
     * @param key a hash of all that decides the installed tree; equal keys need no new install
     * @param lockfile the path of the lockfile that the installer reads and writes
     * @param lineage a hash of the installer and the version's own lockfile; a lockfile produced under the same
     *     lineage is a valid starting point for this install
     * @param ownScripts a hash of the project's own install scripts, and of the files and variables that they name
     * @param others the installs in other folders that the script runs too
     */
    public record Install(
            String script, String key, String lockfile, String lineage, String ownScripts, List<Install> others) {
        public Install(String script, String key, String lockfile, String lineage) {
            this(script, key, lockfile, lineage, "", List.of());
        }

        /** One for each lockfile. */
        public List<Install> parts() {
            return Stream.concat(others.stream(), Stream.of(this)).toList();
        }
    }
}
