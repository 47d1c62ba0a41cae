package dev.pawl.activities.recipe;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.domain.version.SourceFiles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a start command runs in the end, through scripts, folders, workspaces and tools such as concurrently. */
final class Processes {
    private static final int MAX_SCRIPTS_FOLLOWED = 64;
    private static final Pattern FOLDER_OPTION = Pattern.compile("-C|--prefix|--cwd|--dir");
    private static final Pattern MEMBER_OPTION = Pattern.compile("-[wF]|--workspace|--filter|workspace");
    private static final Pattern ALL_MEMBERS = Pattern.compile("-r|-ws|--recursive|--parallel|(?:--)?workspaces");
    private static final Pattern TAKES_A_VALUE =
            Pattern.compile("-[ncpsmtl]|--(?:names|prefix|prefix-colors|success|restart-tries|restart-after)");
    private static final Pattern SHORTHAND = Pattern.compile("(?:npm|pnpm|yarn|bun):(\\S+).*");

    /** The folder ends in a slash, or is empty for the root. */
    record Run(String folder, ScriptCommand command) {}

    private final SourceFiles files;
    private final Manifest root;
    private final List<Run> runs = new ArrayList<>();
    private final Set<String> followed = new HashSet<>();
    private boolean several;

    Processes(String script, SourceFiles files, Manifest root) {
        this.files = files;
        this.root = root;
        walk(script, "");
    }

    /** Those that may be servers, in the order in which they are named. */
    List<Run> servers() {
        return runs.stream().filter(run -> run.command.mayServe()).toList();
    }

    boolean areSeveral() {
        return several;
    }

    /** The folders, other than the root, of the packages that the servers belong to. */
    List<String> packageFolders() {
        return servers().stream()
                .flatMap(run -> Stream.concat(
                        Stream.of(run.folder),
                        run.command.arguments().stream()
                                .flatMap(argument -> ProjectPaths.resolve(run.folder, argument).stream())
                                .filter(path -> files.hash(path).isPresent())))
                .map(this::packageFolderOf)
                .filter(folder -> !folder.isEmpty())
                .distinct()
                .toList();
    }

    private String packageFolderOf(String path) {
        String folder = ProjectPaths.folder(path);
        return folder.isEmpty() || files.hash(folder + Manifest.FILE).isPresent()
                ? folder
                : packageFolderOf(folder.substring(0, folder.length() - 1));
    }

    private void walk(String script, String start) {
        String folder = start;
        for (ScriptCommand command : ScriptCommand.split(script)) {
            several |= command.background() && command.mayServe();
            if (command.program().equals("cd")) {
                // A subshell's end is not followed, so a folder that is not here may be beneath the first one.
                folder = folderAt(folder, command.subcommand())
                        .or(() -> folderAt(start, command.subcommand()))
                        .orElse(folder);
            } else if (!follow(command, folder)) {
                runs.add(new Run(folder, command));
            }
        }
    }

    /** False if the command starts no script that can be read. */
    private boolean follow(ScriptCommand command, String folder) {
        List<String> arguments = command.arguments();
        int before = followed.size() + runs.size();
        switch (command.program()) {
            case "concurrently", "conc" -> {
                several = true;
                for (String script : withoutOptions(arguments)) {
                    Matcher shorthand = SHORTHAND.matcher(script);
                    if (shorthand.matches()) {
                        runScripts(folder, requireNonNull(shorthand.group(1)));
                    } else {
                        walk(script, folder);
                    }
                }
            }
            case "npm-run-all", "run-p" -> {
                several = true;
                arguments.forEach(names -> runScripts(folder, names));
            }
            case "turbo", "lerna" -> {
                several = true;
                followInstaller(
                        Stream.concat(Stream.of("-r"), arguments.stream()).toList(), folder);
            }
            case "npm", "pnpm", "yarn", "bun" -> followInstaller(arguments, folder);
            default -> {}
        }
        return followed.size() + runs.size() > before;
    }

    private void followInstaller(List<String> arguments, String folder) {
        Deque<String> words = arguments.stream()
                .takeWhile(word -> !word.equals("--"))
                .flatMap(word -> Stream.of(word.split(word.startsWith("--") ? "=" : "\0", 2)))
                .collect(Collectors.toCollection(ArrayDeque::new));
        List<String> named = new ArrayList<>();
        List<String> plain = new ArrayList<>();
        boolean allMembers = false;
        while (!words.isEmpty()) {
            String word = words.remove();
            if (FOLDER_OPTION.matcher(word).matches() && !words.isEmpty()) {
                folderAt(folder, words.remove()).ifPresent(named::add);
            } else if (MEMBER_OPTION.matcher(word).matches() && !words.isEmpty()) {
                named.addAll(members(words.remove()));
            } else if (ALL_MEMBERS.matcher(word).matches()) {
                allMembers = true;
            } else if (!word.startsWith("-") && !word.matches("run|run-script|foreach")) {
                plain.add(word);
            }
        }
        List<String> folders = !named.isEmpty() ? named : allMembers ? members("*") : List.of(folder);
        several |= folders.size() > 1;
        plain.stream().limit(1).forEach(name -> folders.forEach(each -> runScripts(each, name)));
    }

    private void runScripts(String folder, String glob) {
        Manifest manifest = Manifest.read(files, folder + Manifest.FILE);
        for (String name : manifest.json().path("scripts").propertyNames()) {
            if (matches(glob, name) && followed.size() < MAX_SCRIPTS_FOLLOWED && followed.add(folder + " " + name)) {
                walk(
                        manifest.script("pre" + name).orElse("") + "\n"
                                + manifest.script(name).orElse(""),
                        folder);
            }
        }
    }

    /** The folders of the workspace's packages that have this name or path. */
    private List<String> members(String glob) {
        String wanted = glob.replaceAll("^\\./|\\.\\.\\.$|/$", "");
        return PackageWorkspaces.readable(files, PackageWorkspaces.manifests(files, root)).stream()
                .filter(member -> matches(wanted + "/", member.folder())
                        || matches(wanted, member.text("/name").orElse("")))
                .map(Manifest::folder)
                .toList();
    }

    private Optional<String> folderAt(String from, String relative) {
        return ProjectPaths.resolve(from, relative)
                .filter(path -> path.isEmpty() || !files.beneath(path).isEmpty())
                .map(path -> path.isEmpty() ? "" : path + "/");
    }

    private static boolean matches(String glob, String text) {
        return text.matches(Stream.of(glob.split("\\*+", 3)).map(Pattern::quote).collect(Collectors.joining(".*")));
    }

    private static List<String> withoutOptions(List<String> arguments) {
        return IntStream.range(0, arguments.size())
                .filter(index -> !arguments.get(index).startsWith("-")
                        && (index == 0
                                || !TAKES_A_VALUE
                                        .matcher(arguments.get(index - 1))
                                        .matches()))
                .mapToObj(arguments::get)
                .toList();
    }
}
