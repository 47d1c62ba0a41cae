package dev.pawl.activities.recipe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.domain.version.SourceFiles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers all that decides a version's installed tree, and writes the script that installs it. */
final class InstallDetector {
    static final List<String> TREE_FIELDS = List.of("""
            overrides resolutions workspaces packageManager devEngines engines os cpu pnpm prisma catalog catalogs
            bundleDependencies bundledDependencies dependenciesMeta peerDependenciesMeta installConfig
            trustedDependencies patchedDependencies allowScripts""".split("\\s"));
    private static final List<String> MEMBER_FIELDS = Stream.concat(
                    TREE_FIELDS.stream(), Stream.of("name", "version", "bin"))
            .toList();
    private static final List<String> LIFECYCLE =
            List.of("preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare");
    static final List<String> CONFIGS = List.of(
            ".npmrc", ".yarnrc", ".yarnrc.yml", "pnpm-workspace.yaml", ".pnpmfile.cjs", ".pnpmfile.mjs", "bunfig.toml");
    static final Pattern INSTALLER_ENV =
            Pattern.compile("(?i)(?:npm|pnpm|yarn|bun|corepack|prisma|puppeteer|playwright|cypress|sharp)_.*"
                    + "|(?:https?|no|all)_proxy|node_options|node_extra_ca_certs|path");
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{?+(\\w++)");
    private static final Pattern LOCAL_PACKAGE = Pattern.compile("(?:file:|link:|portal:|(?=\\.\\.?/))(.+)");

    private final SourceFiles files;
    private final Manifest root;
    private final Installer installer;
    private final Settings settings;

    /** Inputs whose change an installer notices, and follows by updating the tree. */
    private final Map<String, String> tracked = new TreeMap<>();

    /** Inputs whose change an installer overlooks, so that the tree must be made anew. */
    private final Map<String, String> untracked = new TreeMap<>();

    private final Set<String> visited = new HashSet<>();
    private final Deque<Manifest> pending = new ArrayDeque<>();
    private final List<String> archives = new ArrayList<>();
    private boolean needed;

    InstallDetector(SourceFiles files, Manifest root, Installer installer, Settings settings) {
        this.files = files;
        this.root = root;
        this.installer = installer;
        this.settings = settings;
    }

    /** Null when there is nothing to install. */
    Recipe.@Nullable Install detect() {
        visited.add(root.path());
        pending.add(root);
        PackageWorkspaces.manifests(files, root).forEach(this::visit);
        String command = Optional.ofNullable(settings.installCommand()).orElse("");
        if (!command.isEmpty()) {
            untracked.put("command", command);
            addScript(root, command);
        }
        while (!pending.isEmpty()) {
            addPackage(pending.remove());
        }
        if (!needed) {
            return null;
        }
        addConfiguration();

        String ownLockfile = installer.ownLockfile(files).flatMap(files::hash).orElse("");
        String lineage = Hashes.sha256(installer + " " + ownLockfile + " " + archives);
        String foundation = digest(untracked);
        String script = ScriptParts.prelude(installer, root)
                + ScriptParts.assign("lockfile", installer.writtenLockfile(files))
                + ScriptParts.assign("ignored_lockfiles", command.isEmpty() ? ignoredLockfiles() : "")
                + ScriptParts.assign("foundation", foundation)
                + ScriptParts.assign("custom_command", command)
                + ScriptParts.assign("own_scripts", hasOwnScripts(root) ? "true" : "")
                + ScriptParts.assign(
                        "tuned",
                        settings.env().keySet().stream().anyMatch(INSTALLER_ENV.asMatchPredicate()) ? "true" : "")
                + ScriptParts.INSTALL;
        return new Recipe.Install(
                script,
                Hashes.sha256(lineage + foundation + digest(tracked)),
                installer.writtenLockfile(files),
                lineage,
                ownScripts(),
                List.of());
    }

    private String ownScripts() {
        Map<String, String> inputs = new TreeMap<>(tracked);
        inputs.keySet()
                .removeIf(key -> key.startsWith("manifest ")
                        || Installer.allLockfiles().stream().anyMatch(key::endsWith));
        return digest(inputs);
    }

    static boolean hasOwnScripts(Manifest manifest) {
        return LIFECYCLE.stream().anyMatch(event -> manifest.script(event).isPresent());
    }

    static boolean runsAnInstaller(Manifest manifest) {
        return LIFECYCLE.stream()
                .flatMap(event -> manifest.script(event).stream())
                .flatMap(script -> ScriptCommand.expand(script, manifest).stream())
                .anyMatch(ScriptCommand::callsInstaller);
    }

    private void visit(String path) {
        if (visited.add(path)) {
            try {
                pending.add(Manifest.read(files, path));
            } catch (BuildFailure e) {
                // It may be a template or a fixture that no installer reads. If one does, its log names the fault.
                addFile(tracked, path);
            }
        }
    }

    private void addPackage(Manifest manifest) {
        boolean isRoot = manifest.path().equals(root.path());
        tracked.put("manifest " + manifest.path(), manifest.canonical(isRoot ? TREE_FIELDS : MEMBER_FIELDS));
        needed |= !isRoot || manifest.specifiers().findAny().isPresent();
        manifest.specifiers().forEach(specifier -> addLocalPackage(manifest, specifier));
        for (String event : LIFECYCLE) {
            manifest.script(event).ifPresent(script -> {
                tracked.put(event + " " + manifest.path(), script);
                addScript(manifest, script);
            });
        }
        if (manifest.dependsOn("@prisma/client")) {
            addPrismaSchema(manifest);
        }
        if (!isRoot) {
            Installer.allLockfiles().forEach(name -> addFile(tracked, manifest.folder() + name));
        }
        addFile(untracked, manifest.folder() + ".npmrc");
        files.beneath(manifest.folder() + "patches").forEach(path -> addFile(untracked, path));
    }

    private void addLocalPackage(Manifest manifest, String specifier) {
        var local = LOCAL_PACKAGE.matcher(specifier);
        Optional<String> target = local.matches() ? resolve(manifest, local.group(1)) : Optional.empty();
        target.ifPresent(path -> {
            // A lockfile pins an archive's checksum, so it is void once the archive changes.
            files.hash(path).ifPresent(archives::add);
            addFile(untracked, path);
            // npm links a folder, where the others copy it.
            files.beneath(path).forEach(file -> addFile(installer == Installer.NPM ? tracked : untracked, file));
            visit(path + "/" + Manifest.FILE);
        });
    }

    private void addScript(Manifest manifest, String script) {
        needed = true;
        addVariablesIn(script);
        for (ScriptCommand command : ScriptCommand.expand(script, manifest)) {
            String text = String.join(" ", command.words());
            tracked.put("runs " + manifest.path() + " " + text, "");
            addVariablesIn(text);
            command.words().stream()
                    .flatMap(word -> resolve(manifest, word.substring(word.indexOf('=') + 1)).stream())
                    .filter(path -> !path.endsWith(Manifest.FILE))
                    .forEach(path -> addFile(tracked, path));
            ScriptInputs.of(files, manifest.folder(), command)
                    .forEach((path, hash) -> tracked.put("file " + path, hash));
            if (command.words().contains("prisma")) {
                addPrismaSchema(manifest);
            }
            if (command.callsInstaller()) {
                // It may install in any folder.
                files.named(Manifest.FILE).forEach(this::visit);
            }
        }
    }

    private void addPrismaSchema(Manifest manifest) {
        Stream.of(
                        "schema.prisma",
                        "prisma.config.ts",
                        manifest.text("/prisma/schema").orElse(""))
                .flatMap(path -> resolve(manifest, path).stream())
                .forEach(path -> addFile(tracked, path));
        Stream.concat(files.named("schema.prisma").stream(), files.beneath(manifest.folder() + "prisma").stream())
                .filter(path -> path.endsWith(".prisma"))
                .forEach(path -> addFile(tracked, path));
    }

    private void addConfiguration() {
        untracked.put("installer", installer.id());
        for (String config : CONFIGS) {
            addFile(untracked, config);
            files.read(config).ifPresent(content -> addVariablesIn(new String(content, UTF_8)));
        }
        files.beneath(".yarn/patches").forEach(path -> addFile(untracked, path));
        Stream.of("/patchedDependencies", "/pnpm/patchedDependencies")
                .flatMap(pointer -> root.json().at(pointer).valueStream())
                .flatMap(path -> path.stringValueOpt().flatMap(value -> resolve(root, value)).stream())
                .forEach(path -> addFile(untracked, path));
        settings.env().forEach((name, value) -> {
            if (INSTALLER_ENV.matcher(name).matches()) {
                untracked.put("env " + name, value);
            }
        });
    }

    private void addVariablesIn(String text) {
        VARIABLE.matcher(text)
                .results()
                .map(match -> match.group(1))
                .forEach(name -> tracked.put("env " + name, settings.env().getOrDefault(name, "")));
    }

    private void addFile(Map<String, String> inputs, String path) {
        files.hash(path).ifPresent(hash -> inputs.put("file " + path, hash));
    }

    private String ignoredLockfiles() {
        return Installer.allLockfiles().stream()
                .filter(path -> !installer.lockfiles().contains(path)
                        && files.hash(path).isPresent())
                .collect(joining(", "));
    }

    /** The project path that a manifest means by a relative one, unless that is the root or outside it. */
    private static Optional<String> resolve(Manifest manifest, String relative) {
        return ProjectPaths.resolve(manifest.folder(), relative).filter(path -> !path.isEmpty());
    }

    private static String digest(Map<String, String> inputs) {
        return Hashes.sha256(inputs.entrySet().stream()
                .map(input -> Hashes.sha256(input.getKey()) + Hashes.sha256(input.getValue()))
                .collect(joining()));
    }
}
