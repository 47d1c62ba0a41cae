package dev.pawl.cli;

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
        try (Progress progress = out.progress()) {
            SourceFolder source = source(progress);
            Sync.Sent sent = sync(api, source, progress).replace(source.scan());
            return new BuildWatcher(api, progress, EventFeed.PATIENCE).report(sent.build(), sent.summary(), out);
        }
    }
}
