package dev.pawl.cli;

import dev.pawl.cli.CliException.Refused;
import dev.pawl.cli.CliException.Unreachable;
import dev.pawl.cli.api.ApiClient;
import dev.pawl.cli.api.Build;
import dev.pawl.cli.display.BuildSummary;
import dev.pawl.cli.display.BuildWatcher;
import dev.pawl.cli.display.Output;
import dev.pawl.cli.display.StepDisplay;
import dev.pawl.cli.folder.FileFingerprint;
import dev.pawl.cli.folder.FolderChanges;
import dev.pawl.cli.folder.FolderSync;
import dev.pawl.cli.folder.SourceFolder;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(
        name = "watch",
        description = {
            "Build a folder, and again at each save, until Ctrl-C.",
            "Sends only the files that you change, so edits made elsewhere to other files stay."
        })
final class WatchCommand extends FolderCommand {
    private static final Duration ENDLESS = Duration.ofDays(365);

    private volatile boolean outputClosed;

    @Override
    protected int run(ApiClient api, Output out) {
        // Builds are shown apart from the watching, so that a save during a slow build is sent at once.
        ExecutorService display = Executors.newSingleThreadExecutor();
        try (StepDisplay progress = out.progress()) {
            SourceFolder source = source(progress);
            try (var changes = new FolderChanges(source)) {
                var builds = new BuildWatcher(api, progress, ENDLESS);
                watch(
                        changes,
                        sync(api, source, progress),
                        progress,
                        sent -> display.execute(() -> show(sent, builds, progress, out)));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return 0;
        } finally {
            display.shutdownNow();
        }
        throw new Output.Closed();
    }

    private void watch(FolderChanges changes, FolderSync sync, StepDisplay progress, Consumer<FolderSync.Sent> started)
            throws InterruptedException {
        Map<String, FileFingerprint> dealtWith = Map.of();
        boolean hasBuilt = false;
        String trouble = "";
        for (; !outputClosed; changes.await()) {
            Map<String, FileFingerprint> files = dealtWith;
            try {
                files = changes.settled();
                if (!files.equals(dealtWith)) {
                    Optional<FolderSync.Sent> sent = hasBuilt ? sync.update(files) : Optional.of(sync.resume(files));
                    sent.ifPresent(started);
                    hasBuilt = true;
                    dealtWith = sent.map(FolderSync.Sent::folder).orElse(files);
                }
                trouble = "";
            } catch (CliException e) {
                if ((e instanceof Unreachable && !hasBuilt) || (e instanceof Refused no && no.is("UNAUTHORIZED"))) {
                    throw e;
                }
                // The same files would be refused again. Anything else may pass by itself.
                boolean needsAnEdit = e instanceof Refused no && !no.mayPass();
                dealtWith = needsAnEdit ? files : Map.of();
                String message = e instanceof Unreachable
                        ? "No answer from Pawl. Your changes are sent when it is back."
                        : e.getMessage() + " Still watching.";
                if (needsAnEdit || !message.equals(trouble)) {
                    progress.note(message);
                }
                trouble = message;
            }
        }
    }

    private void show(FolderSync.Sent sent, BuildWatcher builds, StepDisplay progress, Output out) {
        try {
            JsonNode ended = builds.awaitVerdict(sent.build(), sent.summary());
            out.showNext(ended, () -> BuildSummary.describe(Build.of(ended)) + "\n");
        } catch (CliException e) {
            progress.rest();
            progress.note(String.valueOf(e.getMessage()));
        } catch (Output.Closed e) {
            outputClosed = true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
