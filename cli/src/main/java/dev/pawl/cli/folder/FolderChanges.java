package dev.pawl.cli.folder;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import dev.pawl.cli.CliException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Looks at a folder whenever it may have changed. The system's notices only say when: what changed always comes from a
 * scan, so it does not matter how an editor saves, and a notice that is lost only means a wait for the next scan.
 */
public final class FolderChanges implements AutoCloseable {
    /** For what gives no notice: a network drive, or a .gitignore above the folder. */
    private static final Duration RESCAN = Duration.ofSeconds(3);
    /** The steps of one save, and the saves of one burst, follow each other faster than this. */
    private static final Duration QUIET = Duration.ofMillis(50);

    private static final Duration LONGEST_BURST = Duration.ofSeconds(1);

    private final SourceFolder source;
    private final WatchService notices;
    private Instant burstEnds = Instant.MIN;

    public FolderChanges(SourceFolder source) {
        this.source = source;
        try {
            notices = source.root().getFileSystem().newWatchService();
        } catch (IOException e) {
            throw new CliException("Cannot watch " + source.root() + ": " + e.getMessage(), e);
        }
    }

    /** Returns when there is reason to look again. */
    public void await() throws InterruptedException {
        stirsWithin(RESCAN);
    }

    /** The folder's files, once they hold still. */
    public Map<String, FileFingerprint> settled() throws InterruptedException {
        burstEnds = Instant.now().plus(LONGEST_BURST);
        while (true) {
            if (!burstGoesOn(QUIET)) {
                Map<String, FileFingerprint> files = source.scan(this::listenTo);
                if (!burstGoesOn(Duration.ZERO)) {
                    return files;
                }
            }
        }
    }

    private boolean burstGoesOn(Duration wait) throws InterruptedException {
        return stirsWithin(wait) && Instant.now().isBefore(burstEnds);
    }

    private boolean stirsWithin(Duration wait) throws InterruptedException {
        WatchKey key = notices.poll(wait.toMillis(), TimeUnit.MILLISECONDS);
        boolean stirred = key != null;
        for (; key != null; key = notices.poll()) {
            for (WatchEvent<?> event : key.pollEvents()) {
                // Half-saved rules would let out what they protect, so they are always waited for.
                if (String.valueOf(event.context()).equals(".gitignore")) {
                    burstEnds = Instant.now().plus(LONGEST_BURST);
                }
            }
            key.reset();
        }
        return stirred;
    }

    private void listenTo(Path folder) {
        try {
            folder.register(notices, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
        } catch (IOException goneOrOneTooMany) {
            // The timed scan covers it.
        }
    }

    @Override
    public void close() {
        try {
            notices.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
