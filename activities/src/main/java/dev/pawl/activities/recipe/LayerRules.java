package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.Dependencies;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.SourceFiles;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Takes a version's dependencies apart from its app, where a clean sandbox could install them with nothing else. */
public final class LayerRules {
    private static final JsonMapper JSON = JsonMapper.shared();

    /** Their install scripts read the app's files. */
    private static final List<String> READ_THE_APP = List.of("prisma", "@prisma/client", "msw", "simple-git-hooks");

    private static final Pattern FROM_A_REGISTRY =
            Pattern.compile("(?:npm:(?:@[\\w.~-]+/)?[\\w.~-]+@?)?(?!\\.)[^:/\\\\]*");
    private static final Pattern CREDENTIALS =
            Pattern.compile("(?i)auth|token|password|certfile|keyfile|\\$|://[^/\\s]*@");
    private static final Pattern LOCAL_OR_PRIVATE = Pattern.compile(
            "[\"' @](?:file|link|portal|workspace|patch):[^\\s]|git\\+|://[^/\\s\"]*@|\"link\":\\s*true|patchedDependencies");
    private static final Pattern BUN_APP_NAME =
            Pattern.compile("(\"workspaces\":\\s*+\\{\\s*+\"\":\\s*+\\{)\\s*+\"name\":\\s*+\"[^\"]*+\",");

    private LayerRules() {}

    /**
     * Empty for a project that must just install: one with credentials, local packages or its own install command.
     *
     * @param lockfile the one that the install would start from
     */
    public static Optional<Dependencies> of(
            SourceFiles files, Settings settings, String template, Optional<byte[]> lockfile) {
        Manifest manifest = Manifest.read(files, Manifest.FILE);
        Installer installer = Installer.of(files, manifest);
        Map<String, String> inputs = new TreeMap<>();
        InstallDetector.CONFIGS.forEach(name ->
                files.read(name).ifPresent(content -> inputs.put(name, new String(content, UTF_8))));
        boolean binaryLockfile =
                lockfile.isEmpty() && installer.ownLockfile(files).isPresent();
        if (binaryLockfile
                || installer == Installer.BERRY
                || !standsAlone(files, manifest, settings)
                || inputs.keySet().stream().anyMatch(name -> name.startsWith(".pnpmfile"))
                || inputs.values().stream().anyMatch(CREDENTIALS.asPredicate())) {
            return Optional.empty();
        }
        String family = Hashes.sha256(JSON.writeValueAsString(List.of(
                template,
                installer,
                inputs,
                InstallDetector.TREE_FIELDS.stream().map(manifest.json()::get).toList())));
        inputs.put(Manifest.FILE, manifest.canonical(InstallDetector.TREE_FIELDS));
        Dependencies unlocked = new Dependencies(
                template,
                inputs,
                installer.writtenLockfile(files),
                keyOf(family, inputs),
                family,
                manifest.dependencies(),
                Set.of());
        return lockfile.isEmpty()
                ? Optional.of(unlocked).filter(LayerRules::isShareable)
                : lockedBy(unlocked, lockfile.get());
    }

    /** The same dependencies under a lockfile. Empty if it cannot be read, or names what a layer must not hold. */
    public static Optional<Dependencies> lockedBy(Dependencies dependencies, byte[] lockfile) {
        Map<String, String> inputs = new TreeMap<>(dependencies.files());
        Set<String> packages = new HashSet<>();
        if (dependencies.lockfile().endsWith(".json")) {
            try {
                JsonNode json = JSON.readTree(lockfile);
                Stream.of(json, json.at("/packages/"))
                        .filter(JsonNode::isObject)
                        .forEach(app -> app.asObject()
                                .remove(List.of("name", "version", "license", "bin", "hasInstallScript")));
                json.path("packages")
                        .forEachEntry((path, entry) ->
                                packages.add(path + "@" + entry.path("version").asString("")));
                inputs.put(dependencies.lockfile(), json.toString());
            } catch (JacksonException e) {
                return Optional.empty();
            }
        } else {
            inputs.put(
                    dependencies.lockfile(),
                    BUN_APP_NAME.matcher(new String(lockfile, UTF_8)).replaceFirst("$1"));
        }
        return Optional.of(new Dependencies(
                        dependencies.template(),
                        inputs,
                        dependencies.lockfile(),
                        keyOf(dependencies.family(), inputs),
                        dependencies.family(),
                        dependencies.direct(),
                        packages))
                .filter(LayerRules::isShareable);
    }

    /** Whether the app has install scripts of its own, which a layer has not run. */
    public static boolean hasOwnScripts(SourceFiles files) {
        return InstallDetector.hasOwnScripts(Manifest.read(files, Manifest.FILE));
    }

    /** Only npm is asked to install without running scripts, and to run them later. */
    public static boolean canBeInert(Dependencies dependencies) {
        return dependencies.lockfile().endsWith(".json");
    }

    /** How a clean sandbox installs them. */
    public static Recipe.Install install(Dependencies dependencies, boolean inert) {

        Recipe.Install install =
                requireNonNull(Recipes.withNoServer(new InMemory(dependencies.files()), Settings.DEFAULTS)
                        .install());
        // Where sandboxes share a machine, builds get the processors first.
        String script = "renice -n 19 $$ >/dev/null\n{ echo 19 >/proc/self/autogroup; } 2>/dev/null\n"
                + (inert ? "inert=true\n" : "") + install.script();
        return new Recipe.Install(script, inert ? "inert" : "whole", install.lockfile(), install.lineage());
    }

    private static boolean standsAlone(SourceFiles files, Manifest manifest, Settings settings) {
        return (settings.installCommand() == null || settings.installCommand().isEmpty())
                && settings.env().keySet().stream().noneMatch(InstallDetector.INSTALLER_ENV.asMatchPredicate())
                && !manifest.dependencies().isEmpty()
                && manifest.specifiers().allMatch(FROM_A_REGISTRY.asMatchPredicate())
                && READ_THE_APP.stream().noneMatch(manifest::dependsOn)
                && PackageWorkspaces.manifests(files, manifest).isEmpty()
                && files.beneath("patches").isEmpty()
                && Recipes.appFolders(files, settings).isEmpty();
    }

    private static boolean isShareable(Dependencies dependencies) {
        return dependencies.files().values().stream().noneMatch(LOCAL_OR_PRIVATE.asPredicate());
    }

    private static String keyOf(String family, Map<String, String> inputs) {
        return Hashes.sha256(family + JSON.writeValueAsString(inputs));
    }

    /** A few files in a project's root. */
    record InMemory(Map<String, String> files) implements SourceFiles {
        @Override
        public Optional<String> hash(String path) {
            return read(path).map(Hashes::sha256);
        }

        @Override
        public Optional<byte[]> read(String path) {
            return Optional.ofNullable(files.get(path)).map(text -> text.getBytes(UTF_8));
        }

        @Override
        public List<String> paths() {
            return files.keySet().stream().sorted().toList();
        }

        @Override
        public List<String> named(String fileName) {
            return files.containsKey(fileName) ? List.of(fileName) : List.of();
        }

        @Override
        public List<String> beneath(String folder) {
            return List.of();
        }
    }
}
