package dev.pawl.activities.recipe;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.framework.Framework;
import dev.pawl.core.sandbox.ShellWords;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Chooses the command that serves a version. */
record StartDetector(SourceFiles files, Manifest manifest, Installer installer, Settings settings) {
    private static final List<String> SCRIPTS =
            List.of("dev", "develop", "start:dev", "start", "serve", "server", "preview");
    private static final List<String> ENTRIES = Stream.of("server", "app", "index", "main")
            .flatMap(name -> Stream.of(name, "src/" + name, "server/" + name))
            .flatMap(stem -> Stream.of(".js", ".mjs", ".cjs", ".ts").map(extension -> stem + extension))
            .toList();

    private static final Set<String> RUN_SEVERAL = Set.of("concurrently", "npm-run-all", "run-p", "turbo");
    private static final Pattern BUILD_OUTPUT = Pattern.compile("(?:\\./)?((?:dist|build|out|lib|\\.output)(?:/.*)?)");
    private static final Pattern LISTENS =
            Pattern.compile("\\.listen\\s*+\\(|\\bcreateServer\\s*+\\(|\\bserve\\s*+\\(");
    private static final Pattern PLAIN_SCRIPT = Pattern.compile("(?:node|vite|next|astro)(?: [\\w ./=:-]*)?");
    private static final Pattern PORT_OPTION = Pattern.compile("(?:\\bPORT=|\\s--port[= ]|\\s-p )(\\d{2,5})\\b");
    private static final Pattern PORT_IN_CONFIG =
            Pattern.compile("\\bserver:\\s*+\\{[^{}]{0,300}?\\bport:\\s*+(\\d{2,5})\\b");

    ServerStart detect() {
        return Optional.ofNullable(settings.startCommand())
                .map(this::start)
                .or(this::serverScript)
                .or(this::scriptThatNeedsABuild)
                .or(this::entryFile)
                .or(() -> exists("index.html")
                        ? Optional.empty()
                        : apps().ofWorkspace().map(this::start))
                .or(() -> dependedOn().map(this::devServer))
                .or(() -> staticFolder(Stream.of("", "public/")))
                .or(() -> apps().ofFolders().map(this::start))
                .or(() -> staticFolder(apps().onlySite().stream()))
                .orElseThrow(this::nothingToStart);
    }

    private Optional<ServerStart> serverScript() {
        return servingScripts()
                .filter(name -> !needsABuild(commandsOf(name)))
                .findFirst()
                .map(name -> start(installer.run(name), Optional.of(installer.argumentSeparator())));
    }

    /** A framework's dev server stands in for its production server; anything else is built at each start. */
    private Optional<ServerStart> scriptThatNeedsABuild() {
        return servingScripts().findFirst().map(name -> {
            Optional<Framework> framework = server(commandsOf(name)).flatMap(ScriptCommand::framework);
            if (framework.isPresent()) {
                return devServer(framework.get());
            }
            String build = manifest.script("build").isPresent() ? installer.run("build") + " && " : "";
            return start(build + installer.run(name), Optional.empty());
        });
    }

    private Stream<String> servingScripts() {
        return SCRIPTS.stream()
                .filter(name -> manifest.script(name).isPresent()
                        && server(commandsOf(name)).isPresent());
    }

    private List<ScriptCommand> commandsOf(String script) {
        return ScriptCommand.expand(installer.run(script), manifest);
    }

    private static Optional<ScriptCommand> server(List<ScriptCommand> commands) {
        return commands.stream().filter(ScriptCommand::mayServe).reduce((earlier, later) -> later);
    }

    private boolean needsABuild(List<ScriptCommand> commands) {
        ScriptCommand server = server(commands).orElseThrow();
        boolean buildsFirst = commands.subList(0, commands.lastIndexOf(server)).stream()
                .anyMatch(command -> command.subcommand().equals("build")
                        || command.program().matches("tsc|tsup|esbuild|babel|webpack"));
        return !buildsFirst
                && !RUN_SEVERAL.contains(server.program())
                && (server.servesABuild() || server.arguments().stream().anyMatch(this::isAbsentBuildOutput));
    }

    private boolean isAbsentBuildOutput(String argument) {
        Matcher output = BUILD_OUTPUT.matcher(argument);
        return output.matches()
                && Stream.of("", ".js", "/index.js", "/index.html")
                        .noneMatch(suffix -> exists(output.group(1).replaceFirst("/$", "") + suffix));
    }

    private Optional<Framework> dependedOn() {
        return manifest.frameworks().stream()
                .filter(each -> each.devServer() != null)
                .findFirst();
    }

    private ServerStart devServer(Framework framework) {
        return start(
                "./node_modules/.bin/" + requireNonNull(framework.devServer()).command(), Optional.of(" "));
    }

    private SubfolderApps apps() {
        return new SubfolderApps(files, manifest, installer, settings);
    }

    private ServerStart start(String command) {
        return start(command, Optional.empty());
    }

    /** The script that serves this package, and whether it runs a framework. */
    Optional<SubfolderApps.Script> firstServingScript() {
        return servingScripts()
                .findFirst()
                .map(name -> new SubfolderApps.Script(
                        installer.run(name),
                        server(commandsOf(name))
                                .flatMap(ScriptCommand::framework)
                                .isPresent()));
    }

    private Optional<ServerStart> entryFile() {
        return Stream.concat(
                        manifest.text("/main").map(main -> main.replaceFirst("^\\./", "")).stream(), ENTRIES.stream())
                .filter(path -> !path.endsWith(".ts") || installer == Installer.BUN || manifest.dependsOn("tsx"))
                .filter(path ->
                        files.text(path).filter(StartDetector::isServerSource).isPresent())
                .findFirst()
                .map(path -> Optional.of(ProjectPaths.folder(path))
                        // A server with a package of its own is likely to have a front end beside it.
                        .filter(folder -> !folder.isEmpty() && exists(folder + Manifest.FILE))
                        .flatMap(_ -> apps().ofFolders())
                        .map(this::start)
                        .orElseGet(
                                () -> start(runtimeFor(path) + " " + ShellWords.quote("./" + path), Optional.empty())));
    }

    /** A page's own script can also call something named listen, but it imports no server. */
    private static boolean isServerSource(String source) {
        return LISTENS.matcher(source).find()
                && (source.contains("require(") || source.contains("import ") || source.contains("Bun."));
    }

    private String runtimeFor(String entry) {
        if (installer == Installer.BUN) {
            return "bun";
        }
        return entry.endsWith(".ts") ? "./node_modules/.bin/tsx" : "node";
    }

    private Optional<ServerStart> staticFolder(Stream<String> folders) {
        int port = chosenPort().or(this::portInEnv).orElse(Recipe.DEFAULT_PORT);
        return folders.filter(folder -> exists(folder + "index.html"))
                .findFirst()
                .map(folder ->
                        folder.isEmpty() ? "." : folder.equals("public/") ? "public" : ShellWords.quote("./" + folder))
                .map(folder -> new ServerStart(
                        "", "node \"$HOME/.pawl/sidecar.mjs\" static " + folder, port, true, null, List.of()));
    }

    /** {@code separator} is what joins the command to further options, if it takes any. */
    private ServerStart start(String command, Optional<String> separator) {
        Processes processes = new Processes(command, files, manifest);
        boolean several = processes.areSeveral();
        Optional<Processes.Run> last = processes.servers().reversed().stream().findFirst();
        Optional<Processes.Run> dev = (several ? processes.servers().stream() : last.stream())
                .filter(run -> run.command().startsDevServer())
                .findFirst();
        Optional<ScriptCommand> server = dev.or(() -> last).map(Processes.Run::command);
        Optional<Framework> front = dev.flatMap(run -> run.command().framework())
                .or(() -> dependedOn().filter(_ -> several));
        String folder = dev.map(Processes.Run::folder).orElse("");
        boolean hotReloads = dev.isPresent() && !several;
        int port = chosenPort()
                .or(() -> server.flatMap(each -> port(PORT_OPTION, String.join(" ", each.words()))))
                .or(() -> front.flatMap(each -> each.configuration(files, folder))
                        .flatMap(config -> port(PORT_IN_CONFIG, config)))
                .or(() -> front.map(Framework::devServer)
                        .map(Framework.DevServer::port)
                        .filter(own -> own != Recipe.DEFAULT_PORT))
                .or(this::portInEnv)
                .orElse(Recipe.DEFAULT_PORT);

        String setup = "";
        if (front.isPresent()) {
            // A dev server in production mode drops hot updates, and Next.js stops compiling CSS.
            setup += "[[ ${NODE_ENV-} != production ]] || unset NODE_ENV\n";
        }
        if (several && front.isPresent()) {
            // The back end must keep the port that the front end's proxy expects, and not take the front end's.
            setup += portInEnv().map(own -> "export PORT=" + own + "\n").orElse("unset PORT\n");
        }
        boolean passesPort = chosenPort().isPresent()
                && separator.isPresent()
                && hotReloads
                && front.map(Framework::devServer)
                        .filter(each -> !each.ignoresPortOption())
                        .isPresent()
                && takesOptionsItself(command, server.orElseThrow());
        String options = passesPort ? separator.orElseThrow() + "--port " + port : "";
        Optional<String> script = plainScript(command, hotReloads);
        return new ServerStart(
                setup + script.map(name -> NpmVariables.export(manifest, name)).orElse(""),
                script.flatMap(manifest::script)
                        .map(direct -> direct + options.replaceFirst("^ -- ", " "))
                        .orElse(command + options),
                port,
                hotReloads,
                front.filter(_ -> dev.isPresent())
                        .map(each -> new Recipe.FrontEnd(folder, processOf(each)))
                        .orElse(null),
                processes.packageFolders());
    }

    /** npm runs a link with the program's name, and pnpm a file in its package. */
    private static String processOf(Framework framework) {
        String program = requireNonNull(framework.devServer()).program();
        return "(^|/)" + program + "(\\.\\w+)?( |$)|/node_modules/" + framework.dependency() + "/";
    }

    /** The script that the command runs, if it is so plain that npm, which takes 0.2 s to start, adds nothing to it. */
    private Optional<String> plainScript(String command, boolean startsDevServer) {
        return SCRIPTS.stream()
                .filter(name -> installer == Installer.NPM
                        && command.equals(installer.run(name))
                        && !exists(".npmrc")
                        && NpmVariables.areKnownFor(manifest))
                .filter(name -> manifest.script("pre" + name).isEmpty()
                        && manifest.script("post" + name).isEmpty())
                .filter(name -> manifest.script(name)
                        .filter(PLAIN_SCRIPT.asMatchPredicate())
                        .filter(script -> startsDevServer || script.startsWith("node "))
                        .isPresent())
                .findFirst();
    }

    /** Options after a script's name reach only the last command of that script. */
    private boolean takesOptionsItself(String command, ScriptCommand server) {
        String name = command.substring(command.lastIndexOf(' ') + 1);
        String script =
                command.equals(installer.run(name)) ? manifest.script(name).orElseThrow() : command;
        List<ScriptCommand> commands = ScriptCommand.split(script);
        return commands.getLast().equals(server);
    }

    private Optional<Integer> chosenPort() {
        return Optional.ofNullable(settings.port());
    }

    private Optional<Integer> portInEnv() {
        return port(PORT_OPTION, "PORT=" + settings.env().getOrDefault("PORT", ""));
    }

    private static Optional<Integer> port(Pattern pattern, String text) {
        return pattern.matcher(text)
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .filter(port -> port > 0 && port <= 65535)
                .findFirst();
    }

    private BuildFailure nothingToStart() {
        if (exists(Manifest.FILE)) {
            return new BuildFailure(BuildError.of(
                            ErrorCode.NO_START_COMMAND,
                            "No script in package.json starts a server. Add a \"dev\" or \"start\" script that does,"
                                    + " or set startCommand.")
                    .at(Manifest.FILE, null));
        }
        return BuildFailure.of(
                ErrorCode.NO_START_COMMAND,
                "The project has no index.html, server file, or package.json with a script that starts a server."
                        + " Add one of them, or set startCommand.");
    }

    private boolean exists(String path) {
        return files.hash(path).isPresent();
    }
}
