package dev.pawl.cli;

import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.EventFeed;
import dev.pawl.cli.display.BuildWatcher;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.StepDisplay;
import dev.pawl.cli.folder.FolderSync;
import dev.pawl.cli.folder.SourceFolder;
import picocli.CommandLine.Command;

@Command(
        name = "build",
        description = {
            "Build a folder as the project's next version, and print its preview URL.",
            "Leaves out what .gitignore names. Exits with 1 unless the build is ready."
        })
final class BuildCommand extends FolderCommand {
    @Override
    protected int run(ApiClient api, Output out) throws InterruptedException {
        try (StepDisplay progress = out.progress()) {
            SourceFolder source = source(progress);
            FolderSync.Sent sent = sync(api, source, progress).replace(source.scan());
            return new BuildWatcher(api, progress, EventFeed.PATIENCE).report(sent.build(), sent.summary(), out);
        }
    }
}
