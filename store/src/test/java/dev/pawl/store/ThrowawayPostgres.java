package dev.pawl.store;

import dev.pawl.domain.Hashes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real PostgreSQL on loopback, started on first use and removed when the JVM ends. */
public final class ThrowawayPostgres {
    private static ThrowawayPostgres shared;

    private final Path programs = programs();
    private final Path folder = Files.createTempDirectory("pawl-postgres");
    private final String password = Hashes.randomToken();
    private final int port;

    private ThrowawayPostgres() throws IOException {
        Files.writeString(folder.resolve("password"), password);
        if (isRoot()) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
            Files.setPosixFilePermissions(folder.resolve("password"), PosixFilePermissions.fromString("r--r--r--"));
        }
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        run(
                "initdb",
                "-D",
                "data",
                "-U",
                "pawl",
                "--pwfile=password",
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--no-sync");
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
        start();
    }

    private void start() throws IOException {
        run("pg_ctl", "start", "-D", "data", "-l", "server.log", "-o", "-h 127.0.0.1 -p " + port + " -k '' -F");
    }

    /** Cuts every connection, and returns when the server is back. */
    public static void restart(Duration down) throws IOException {
        whileDown(() -> new CompletableFuture<Boolean>()
                .completeOnTimeout(true, down.toMillis(), TimeUnit.MILLISECONDS)
                .join());
    }

    public static synchronized void whileDown(Runnable meanwhile) throws IOException {
        shared.run("pg_ctl", "stop", "-D", "data", "-m", "fast");
        try {
            meanwhile.run();
        } finally {
            shared.start();
        }
    }

    /** The JDBC URL of a new, empty database. */
    public static synchronized String newDatabase() {
        try {
            if (shared == null) {
                shared = new ThrowawayPostgres();
            }
            String name = "test_" + Hashes.randomToken();
            try (Connection connection = DriverManager.getConnection(shared.url("postgres"));
                    Statement statement = connection.createStatement()) {
                statement.execute("create database " + name);
            }
            return shared.url(name);
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("Could not start PostgreSQL", e);
        }
    }

    private String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=pawl&password=" + password;
    }

    public static Path programs() throws IOException {
        String given = System.getenv("PAWL_POSTGRES_BIN");
        if (given != null && !given.isBlank()) {
            return Path.of(given);
        }
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
            return versions.max(Comparator.comparing(
                            version -> Double.valueOf(version.getFileName().toString())))
                    .orElseThrow()
                    .resolve("bin");
        }
    }

    private static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    private void run(String program, String... arguments) throws IOException {
        // PostgreSQL refuses to run as root.
        List<String> command = new ArrayList<>(
                isRoot() ? List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups") : List.of());
        command.add(programs.resolve(program).toString());
        command.addAll(List.of(arguments));
        Path output = folder.resolve("output.log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        if (process.onExit().orTimeout(1, TimeUnit.MINUTES).join().exitValue() != 0) {
            throw new IOException(program + " failed: " + Files.readString(output));
        }
    }

    private void remove() {
        try {
            run("pg_ctl", "stop", "-D", "data", "-m", "immediate");
            try (Stream<Path> paths = Files.walk(folder)) {
                paths.sorted(Comparator.reverseOrder())
                        .forEach(path -> path.toFile().delete());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
