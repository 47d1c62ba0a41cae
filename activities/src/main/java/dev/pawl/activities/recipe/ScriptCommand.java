package dev.pawl.activities.recipe;

import dev.pawl.activities.framework.Framework;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One simple command of a shell script. It is read only to recognise programs: scripts run as they were written.
 *
 * @param background whether the script goes on without waiting for it
 */
record ScriptCommand(List<String> words, boolean background) {
    private static final Pattern TOKEN =
            Pattern.compile("(&&|\\|\\|?|[&;\\n()])|(?:\"[^\"]*+\"|'[^']*+'|>&|[^\\s&|;()\"'])++");
    private static final Pattern IN_BACKGROUND = Pattern.compile("\\)?\\s*&(?!&)");
    private static final Pattern ASSIGNMENT = Pattern.compile("\\w+=.*");
    private static final Set<String> WRAPPERS = Set.of("cross-env", "env", "exec", "npx", "bunx");
    private static final Set<String> INSTALLERS = Set.of("npm", "pnpm", "yarn", "bun");
    private static final Set<String> NEVER_SERVE = Set.of("""
            echo exit true false cd export rm rimraf cp mv mkdir sleep wait tsc vue-tsc tsup babel eslint prettier jest
            vitest mocha playwright prisma drizzle-kit tailwindcss postcss sass svelte-kit tee pino-pretty""".split("\\s"));
    private static final int MAX_SCRIPTS_FOLLOWED = 64;

    static List<ScriptCommand> split(String script) {
        List<ScriptCommand> commands = new ArrayList<>();
        List<String> words = new ArrayList<>();
        Matcher token = TOKEN.matcher(script + "\n");
        while (token.find()) {
            if (token.group(1) == null) {
                words.add(token.group().replace("\"", "").replace("'", ""));
            } else if (!words.isEmpty()) {
                boolean background = IN_BACKGROUND
                        .matcher(script)
                        .region(token.start(), script.length())
                        .lookingAt();
                commands.add(new ScriptCommand(List.copyOf(words), background));
                words.clear();
            }
        }
        return commands;
    }

    /** The commands that really run, with each call of another script of the manifest replaced by that script. */
    static List<ScriptCommand> expand(String script, Manifest manifest) {
        List<ScriptCommand> commands = new ArrayList<>();
        expand(script, false, manifest, new HashSet<>(), commands);
        return commands;
    }

    private static void expand(
            String script, boolean background, Manifest manifest, Set<String> seen, List<ScriptCommand> into) {
        for (ScriptCommand command : split(script)) {
            Optional<String> called =
                    command.calledScript().filter(name -> manifest.script(name).isPresent());
            if (called.isEmpty() || seen.size() == MAX_SCRIPTS_FOLLOWED) {
                into.add(new ScriptCommand(command.words, background || command.background));
            } else if (seen.add(called.get())) {
                for (String name : List.of("pre" + called.get(), called.get())) {
                    expand(manifest.script(name).orElse(""), background || command.background, manifest, seen, into);
                }
            }
        }
    }

    private Optional<String> calledScript() {
        List<String> call = call();
        if (!callsInstaller()
                || call.stream().takeWhile(word -> !word.equals("--")).anyMatch(ScriptCommand::aimsElsewhere)) {
            return Optional.empty();
        }
        return call.stream()
                .skip(1)
                .filter(word -> !word.startsWith("-") && !word.equals("run"))
                .findFirst()
                .filter(name -> !name.equals("install") || call.contains("run"));
    }

    private static boolean aimsElsewhere(String word) {
        return word.matches("-[wCrF]|--(?:prefix|cwd|dir|filter|recursive|workspaces?)(?:=.*)?");
    }

    boolean mayServe() {
        return framework().isPresent()
                ? startsDevServer() || servesABuild()
                : !program().isEmpty() && !NEVER_SERVE.contains(program());
    }

    /** The framework whose program this runs, to serve or not. */
    Optional<Framework> framework() {
        return Framework.ALL.stream()
                .filter(each ->
                        each.devServer() != null && each.devServer().program().equals(program()))
                .findFirst();
    }

    boolean startsDevServer() {
        return framework()
                .map(Framework::devServer)
                .filter(server -> server.subcommands().matcher(subcommand()).matches())
                .isPresent();
    }

    boolean servesABuild() {
        return framework().isPresent() && !startsDevServer() && subcommand().matches("start|preview|serve");
    }

    boolean callsInstaller() {
        return INSTALLERS.contains(program());
    }

    /** The first program that the shell looks up, which may only start another. */
    String launcher() {
        return words.stream()
                .filter(word -> !ASSIGNMENT.matcher(word).matches() && !word.equals("exec"))
                .findFirst()
                .orElse("");
    }

    /** The program that does the work, without its folder. */
    String program() {
        List<String> call = call();
        return call.isEmpty() ? "" : call.getFirst().substring(call.getFirst().lastIndexOf('/') + 1);
    }

    List<String> arguments() {
        return call().stream().skip(1).toList();
    }

    /** The first argument unless it is an option: `dev` in `next dev`. */
    String subcommand() {
        List<String> arguments = arguments();
        return arguments.isEmpty() || arguments.getFirst().startsWith("-") ? "" : arguments.getFirst();
    }

    /** The words after those that only set up an environment. */
    private List<String> call() {
        List<String> rest = words.stream()
                .dropWhile(word -> WRAPPERS.contains(word)
                        || word.startsWith("-")
                        || ASSIGNMENT.matcher(word).matches())
                .toList();
        boolean loadsEnv = !rest.isEmpty() && rest.getFirst().matches("dotenvx?") && rest.contains("--");
        return loadsEnv ? rest.subList(rest.indexOf("--") + 1, rest.size()) : rest;
    }
}
