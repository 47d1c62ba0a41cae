package dev.pawl.cli;

import dev.pawl.cli.SourceFolder.SourceFile;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

@Command(
        name = "build",
        description = {
            "Build a folder as the project's next version, and print its preview URL.",
            "Leaves out what .gitignore names. Exits with 1 unless the build is ready."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BuildCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @Parameters(paramLabel = "DIR", description = "The app's folder.")
    Path folder;

    @Option(names = "--project", paramLabel = "NAME", description = "The project. By default, the folder's name.")
    @Nullable
    String project;

    @Option(names = "--json", description = "Print the build as JSON. Progress goes to stderr.")
    boolean json;

    @ParentCommand
    Pawl pawl;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        CommandLine command = spec.commandLine();
        if (!Files.isDirectory(folder)) {
            throw new ParameterException(command, folder + " is not a folder.");
        }
        if (project != null && !ProjectNames.isValid(project)) {
            throw new ParameterException(command, "A project's name is " + ProjectNames.RULE + ".");
        }
        PrintWriter out = command.getOut();
        JsonNode ended = json
                ? build(command.getErr(), Ansi.OFF)
                : build(out, command.getColorScheme().ansi());
        Build build = Build.of(ended);
        out.print(json ? ended.toPrettyString() + "\n" : Verdict.describe(build));
        out.flush();
        return build.isReady() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private JsonNode build(PrintWriter out, Ansi ansi) throws InterruptedException {
        try (var api = new ApiClient(Endpoint.find(pawl.environment()));
                var progress = new Progress(out, ansi)) {
            List<SourceFile> files = SourceFolder.read(folder, Endpoint.home(pawl.environment()), progress::note);
            if (files.isEmpty()) {
                throw new CliException(folder + " has no files to build.");
            }
            Build build = start(api, files);
            out.printf(
                    "Building version %d of %s (%d %s)%n",
                    build.version(), build.project(), files.size(), files.size() == 1 ? "file" : "files");
            out.flush();
            return new BuildWatcher(api, build, progress, PATIENCE).awaitVerdict();
        }
    }

    private Build start(ApiClient api, List<SourceFile> files) {
        String folderName = Objects.toString(folder.toAbsolutePath().normalize().getFileName(), "");
        try {
            return Build.of(api.startBuild(project != null ? project : ProjectNames.forFolder(folderName), files));
        } catch (IOException e) {
            throw api.unreachable(e);
        }
    }
}
