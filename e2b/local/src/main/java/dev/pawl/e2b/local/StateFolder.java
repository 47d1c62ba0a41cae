package dev.pawl.e2b.local;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's folder on disk. Only one server at a time can hold it. */
final class StateFolder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateFolder.class);
    private static final String RECORD = "record.json";
    private static final int CLOSE_SECONDS = 30;

    private final Path root;
    private final FileChannel lock;
    private final ExecutorService cleaner = Executors.newSingleThreadExecutor();

    StateFolder(Path root) throws IOException {
        this.root = Files.createDirectories(root).toRealPath();
        lock = FileChannel.open(root.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (!tryLock()) {
            lock.close();
            throw new IllegalStateException("Another server is using " + root + ". Stop it, or use another folder.");
        }
        children("trash").forEach(this::deleteLater);
    }

    private boolean tryLock() throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException e) {
            return false;
        }
    }

    /** A private folder: it holds tokens, and files that other accounts must not change. */
    Path section(String name) throws IOException {
        return Files.createDirectories(
                root.resolve(name), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    private List<Path> children(String section) throws IOException {
        try (Stream<Path> children = Files.list(section(section))) {
            return children.toList();
        }
    }

    /** Reads the record in each folder of a section. A folder without one was never finished, and is discarded. */
    <T> List<T> load(String section, Class<T> type) throws IOException {
        List<T> records = new ArrayList<>();
        for (Path folder : children(section)) {
            if (Files.exists(folder.resolve(RECORD))) {
                records.add(Json.MAPPER.readValue(folder.resolve(RECORD), type));
            } else {
                discard(folder);
            }
        }
        return records;
    }

    static void save(Path folder, Object record) throws IOException {
        Path draft = Files.write(folder.resolve(RECORD + ".new"), Json.MAPPER.writeValueAsBytes(record));
        Files.move(draft, folder.resolve(RECORD), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Removes a folder at once, and frees its space in the background. */
    void discard(Path folder) throws IOException {
        if (Files.exists(folder)) {
            deleteLater(Files.move(folder, section("trash").resolve(Tokens.newId())));
        }
    }

    private void deleteLater(Path folder) {
        // Sandboxes and overlays leave folders that their owner cannot list. Neither tool follows links.
        ProcessBuilder delete = new ProcessBuilder(
                "sh", "-c", "rm -rf \"$0\" || { chmod -R u+rwX \"$0\"; rm -rf \"$0\"; }", folder.toString());
        cleaner.execute(() -> {
            try {
                runUntilInterrupted(
                        delete.redirectError(ProcessBuilder.Redirect.DISCARD).start());
            } catch (IOException e) {
                LOG.warn("Could not delete {}", folder, e);
            }
        });
    }

    private static void runUntilInterrupted(Process process) {
        try {
            process.waitFor();
        } catch (InterruptedException e) {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroyForcibly();
            children.forEach(ProcessHandle::destroyForcibly);
            Thread.currentThread().interrupt();
        }
    }

    /** Trash that takes too long to delete is left for the next start. */
    @Override
    public void close() throws IOException {
        CompletableFuture.runAsync(() -> {}, cleaner)
                .completeOnTimeout(null, CLOSE_SECONDS, TimeUnit.SECONDS)
                .join();
        cleaner.shutdownNow();
        lock.close();
    }
}
