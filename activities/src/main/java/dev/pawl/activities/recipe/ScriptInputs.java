package dev.pawl.activities.recipe;

import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.domain.version.SourceFiles;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that a command of an install may read: the scripts that it runs, and all that those import or name. */
final class ScriptInputs {
    private static final Pattern RUNS_A_FILE = Pattern.compile("node|tsx|ts-node|jiti|zx|bun|deno|(?:ba)?sh|python3?");
    private static final Pattern SCRIPT = Pattern.compile(".*\\.(?:[cm]?[jt]sx?|sh|py)");
    private static final List<String> ENDINGS =
            List.of("", ".js", ".ts", ".mjs", ".cjs", ".tsx", ".jsx", ".json", "/index.js", "/index.ts");
    /** After so many questions, to load the whole list of files is cheaper. */
    private static final int ASKED_SINGLY = 300;

    private static final int MOST_FOLDERS = 20;

    private final SourceFiles files;
    private final String workingFolder;
    private final Map<String, Optional<String>> asked = new HashMap<>();
    private final Map<String, String> found = new TreeMap<>();
    private final Set<String> scripts = new HashSet<>();
    private final Deque<String> unread = new ArrayDeque<>();

    private ScriptInputs(SourceFiles files, String workingFolder) {
        this.files = files;
        this.workingFolder = workingFolder;
    }

    /** Each file's path and hash. The command runs in {@code folder}. */
    static Map<String, String> of(SourceFiles files, String folder, ScriptCommand command) {
        if (files instanceof Subfolder(SourceFiles all, String outer)) {
            // A script may read from beside its package.
            Map<String, String> inputs = new TreeMap<>();
            of(all, outer + folder, command)
                    .forEach((path, hash) ->
                            inputs.put(path.startsWith(outer) ? path.substring(outer.length()) : "/" + path, hash));
            return inputs;
        }
        ScriptInputs inputs = new ScriptInputs(files, folder);
        inputs.addCommand(command);
        while (!inputs.unread.isEmpty()) {
            inputs.read(inputs.unread.remove());
        }
        return inputs.found;
    }

    private void addCommand(ScriptCommand command) {
        if (RUNS_A_FILE.matcher(command.program()).matches()) {
            command.arguments().stream()
                    .filter(word -> !word.startsWith("-"))
                    .forEach(word -> addModule(workingFolder, word));
        } else if (command.launcher().contains("/")) {
            addModule(workingFolder, command.launcher());
        }
    }

    private void read(String script) {
        ScriptText text = ScriptText.of(script, files.text(script).orElse(""));
        String own = ProjectPaths.folder(script);
        for (String module : text.imports()) {
            if (module.startsWith(".")) {
                addModule(own, module);
            } else if (module.matches("[@~#]/.+")) {
                List.of("", "src/").forEach(root -> addModule(workingFolder + root, module.substring(2)));
            }
        }
        text.commands().forEach(this::addCommand);
        // A name may be joined to any folder that the script has.
        Set<String> bases = new LinkedHashSet<>(List.of(own, workingFolder));
        for (String name : text.paths()) {
            Stream.of(own, workingFolder)
                    .distinct()
                    .flatMap(base -> ProjectPaths.resolve(base, name).stream())
                    .filter(path -> bases.size() < MOST_FOLDERS && isFolder(path))
                    .forEach(path -> bases.add(path.isEmpty() ? "" : path + "/"));
        }
        for (String name : text.paths()) {
            bases.forEach(
                    base -> ProjectPaths.resolve(base, name).ifPresent(path -> addPath(path, text.listsFolders())));
        }
    }

    private void addPath(String path, boolean listsFolders) {
        int star = path.indexOf('*');
        if (star >= 0) {
            String folder = ProjectPaths.folder(path.substring(0, star)).replaceFirst("/$", "");
            String ending = path.substring(path.lastIndexOf('*') + 1).replaceFirst("\\{.*", "");
            addFolder(folder, ending);
        } else if (add(path)) {
            if (SCRIPT.matcher(path).matches()) {
                follow(path);
            }
        } else if (listsFolders) {
            addFolder(path, "");
        }
    }

    /** A whole package is named to run something in it. To take it as an input would make each edit an install. */
    private void addFolder(String folder, String ending) {
        boolean isPackage =
                folder.isEmpty() || hash(folder + "/" + Manifest.FILE).isPresent();
        if (!isPackage) {
            files.beneath(folder).stream().filter(path -> path.endsWith(ending)).forEach(this::add);
        }
    }

    private void addModule(String folder, String name) {
        ProjectPaths.resolve(folder, name).stream()
                .flatMap(path -> Stream.of(path, path.replaceFirst("\\.jsx?$", "")))
                .flatMap(stem -> ENDINGS.stream().map(stem::concat))
                .filter(path -> hash(path).isPresent())
                .findFirst()
                .ifPresent(path -> {
                    add(path);
                    if (SCRIPT.matcher(path).matches()
                            || !ProjectPaths.fileName(path).contains(".")) {
                        follow(path);
                    }
                });
    }

    private void follow(String script) {
        if (scripts.add(script)) {
            unread.add(script);
        }
    }

    private boolean add(String path) {
        Optional<String> hash = hash(path);
        hash.ifPresent(each -> found.put(path, each));
        return hash.isPresent();
    }

    private boolean isFolder(String path) {
        return path.isEmpty() || (!path.contains("*") && !files.beneath(path).isEmpty());
    }

    private Optional<String> hash(String path) {
        if (asked.size() == ASKED_SINGLY) {
            files.paths();
        }
        return asked.computeIfAbsent(path, files::hash);
    }
}
