package dev.pawl.dev;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** The folder that holds a stack's state, locked for one stack at a time. */
final class Home implements Closeable {
    private static final JsonMapper JSON = JsonMapper.shared();

    private final Path root;
    private final FileChannel lock;

    private Home(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    static Home open(Path folder) throws IOException {
        Path root = Files.createDirectories(folder).toRealPath();
        for (String secret : new String[] {"data", "logs"}) {
            Files.createDirectories(
                    root.resolve(secret),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        var lock = FileChannel.open(root.resolve("data/lock"), CREATE, WRITE);
        if (!acquire(lock)) {
            lock.close();
            throw new StartException("Pawl is already running from " + root + " (its dev.json has the process id)."
                    + " Build on it with bin/pawl build DIR, stop it, or set PAWL_HOME to another folder.");
        }
        var home = new Home(root, lock);
        Files.deleteIfExists(home.devFile()); // A run that was killed has left its own.
        return home;
    }

    private static boolean acquire(FileChannel lock) throws IOException {
        try {
            return lock.tryLock() != null;
        } catch (OverlappingFileLockException heldByThisProcess) {
            return false;
        }
    }

    Path data(String name) {
        return root.resolve("data").resolve(name);
    }

    Path log(String name) {
        return log(root, name);
    }

    static Path log(Path root, String name) {
        return root.resolve("logs").resolve(name + ".log");
    }

    Path sandboxes() {
        return root.resolve("sandboxes");
    }

    Keys keys() throws IOException {
        Path file = data("keys.json");
        if (!Files.exists(file)) {
            write(file, Keys.generate());
        }
        return read(file, Keys.class);
    }

    /** A restore names a new one, and the old one keeps its record of withdrawals. */
    String namespace() throws IOException {
        Path file = data("namespace");
        String name = Files.exists(file) ? Files.readString(file).strip() : "default";
        if (!name.matches("\\w[\\w.-]{0,99}")) {
            throw new StartException(file + " must hold a name of letters, digits and dashes, such as restored-1.");
        }
        return name;
    }

    Ports lastPorts() {
        return Files.exists(data("ports.json")) ? read(data("ports.json"), Ports.class) : Ports.NONE;
    }

    /** Tells other programs that the stack is ready, and the next run where it listened. */
    void announce(DevInfo info, Ports ports) throws IOException {
        write(data("ports.json"), ports);
        write(devFile(), info);
    }

    private Path devFile() {
        return root.resolve("dev.json");
    }

    private static <T> T read(Path file, Class<T> type) {
        try {
            return JSON.readValue(file, type);
        } catch (JacksonException e) {
            throw new StartException(file + " is damaged. Restore it, or set PAWL_HOME to a new folder.", e);
        }
    }

    /** The file appears whole or not at all, and only its owner can read it. */
    private static void write(Path file, Object value) throws IOException {
        // Beside the file, since a move is atomic only within one file system.
        Path draft = Files.createTempFile(file.getParent(), "draft", ".json");
        Files.writeString(draft, JSON.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n", SYNC, WRITE);
        Files.move(draft, file, ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            Files.deleteIfExists(devFile());
        }
    }
}
