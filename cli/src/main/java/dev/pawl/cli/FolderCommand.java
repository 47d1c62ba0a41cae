package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Endpoint;
import dev.pawl.cli.api.ProjectNames;
import dev.pawl.cli.display.StepDisplay;
import dev.pawl.cli.folder.FolderSync;
import dev.pawl.cli.folder.LastSent;
import dev.pawl.cli.folder.OwnOutput;
import dev.pawl.cli.folder.SourceFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A subcommand that sends a folder to a project. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class FolderCommand extends ApiCommand {
    @Parameters(paramLabel = "DIR", description = "The app's folder.")
    Path folder;

    @Option(names = "--project", paramLabel = "NAME", description = "The project. By default, the folder's name.")
    @Nullable
    String project;

    @Override
    protected final void checkArguments() {
        if (!Files.isDirectory(folder)) {
            throw wrongUse(folder + " is not a folder.");
        }
        if (project != null && !ProjectNames.isValid(project)) {
            throw wrongUse("A project's name is " + ProjectNames.RULE + ".");
        }
    }

    final SourceFolder source(StepDisplay progress) {
        var ownOutput = new OwnOutput(name(), Endpoint.find(environment()).key());
        return new SourceFolder(folder, Endpoint.home(environment()), progress::note, ownOutput);
    }

    final FolderSync sync(ApiClient api, SourceFolder source, StepDisplay progress) {
        var lastSent = new LastSent(Endpoint.home(environment()), source.root(), name(), progress::note);
        return new FolderSync(api, name(), source, lastSent, progress::note);
    }

    private String name() {
        return project != null ? project : ProjectNames.forFolder(folder);
    }
}
