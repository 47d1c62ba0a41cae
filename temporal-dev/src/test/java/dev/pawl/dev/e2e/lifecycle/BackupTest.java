package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.App.assertError;
import static dev.pawl.dev.e2e.App.assertStatus;
import static dev.pawl.dev.e2e.Life.assertServes;
import static dev.pawl.dev.e2e.Life.live;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Cleanups;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.local.PlanLimits;
import dev.pawl.store.ThrowawayPostgres;
import dev.pawl.workflows.cleanup.CleanupRules;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/backup.md. */
@Timeout(240)
class BackupTest {
    @TempDir
    Path backups;

    @Test
    void postgresIsRestoredBesideAnEmptyTemporal() throws Throwable {
        String first = ThrowawayPostgres.newDatabase();
        String second = ThrowawayPostgres.newDatabase();
        String dump = backups.resolve("pawl.dump").toString();
        try (Stack stack = Stack.start(Map.of("pawl.database.url", first))) {
            survives(stack, () -> postgres("pg_dump", first, "--format=custom", "--file=" + dump), () -> {
                postgres("pg_restore", second, "--no-owner", "--single-transaction", dump);
                remove(stack, "temporal.db");
                Throwable refusal =
                        catchThrowable(() -> stack.startAgain(Map.of("pawl.database.url", second, "pawl.restore", "")));
                assertThat(refusal)
                        .hasMessageContaining("namespace is not the one")
                        .hasMessageContaining("cannot find all of its record")
                        .hasMessageContaining("brings back each key that was revoked");
                String code = refusal.getMessage().split("--pawl.restore=")[1].split(" ")[0];
                stack.startAgain(Map.of("pawl.database.url", second, "pawl.restore", code));
            });
        }
    }

    @Test
    @Tag("full")
    void sqliteIsRestoredBesideATemporalThatWentOn() throws Throwable {
        Path copy = backups.resolve("pawl.db");
        try (Stack stack = Stack.start(Map.of())) {
            survives(stack, () -> backUp(stack, copy), () -> {
                putBack(stack, copy);
                stack.startAgain(Map.of());
            });

            App kept = live(stack, "kept");
            String sandbox = Life.sandboxId(kept);
            stack.dev().close();
            stack.startAgain(Map.of());
            assertThat(Life.sandboxId(kept)).as("a plain restart is no restore").isEqualTo(sandbox);
        }
    }

    private static void survives(Stack stack, Executable backUp, Executable restore) throws Throwable {
        App edited = live(stack, "edited");
        App lost = live(stack, "lost");
        App busy = stack.newApp("busy");
        String url = edited.previewUrl();
        stack.e2b().script().limits(PlanLimits.PRO.withCreatesPerSecond(0));
        busy.submit(Map.of("files", App.files(Life.source("one"))));
        int command = new Shell(busy).submit("true");
        Life.awaitStep(busy, 1, "create_sandbox", "waiting");

        backUp.execute();

        assertStatus(edited.build(Map.of("page.html", "<h1>after the backup</h1>", "later.txt", "")), "ready");
        String newer = Life.sandboxId(edited);
        stack.bean(E2bClient.class).kill(Life.sandboxId(lost));
        stack.dev().close();

        restore.execute();

        assertThat(edited.previewUrl()).isEqualTo(url);
        assertServes(edited, "one");
        assertServes(lost, "one");
        assertStatus(busy.verdict(1), "ready");
        assertError(new Shell(busy).result(command), "failed", "COMMAND_LOST");
        assertThat(edited.build(Map.of("page.html", "<h1>another two</h1>"))
                        .path("version")
                        .asInt())
                .isEqualTo(2);
        assertServes(edited, "another two");
        assertThat(edited.inSandbox("ls").stdout()).contains("page.html").doesNotContain("later.txt");
        Duration day = Duration.ofDays(1);
        cleanUp(stack, day);
        assertThat(stack.e2b().sandboxIds()).as("the original may still use it").contains(newer);
        stack.bean(E2bClient.class).pause(newer);
        cleanUp(stack, day);
        assertThat(stack.e2b().sandboxIds()).contains(newer);
        cleanUp(stack, Duration.ZERO);
        assertThat(stack.e2b().sandboxIds()).doesNotContain(newer).contains(Life.sandboxId(edited));
    }

    private static void cleanUp(Stack stack, Duration keepPaused) {
        Duration day = Duration.ofDays(1);
        Cleanups.run(
                stack.bean(WorkflowClient.class),
                new CleanupRules(false, 100, 1000, Duration.ZERO, keepPaused, day, day));
    }

    static void backUp(Stack stack, Path copy) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + stack.data("pawl.db"));
                Statement statement = connection.createStatement()) {
            statement.execute("vacuum into '" + copy + "'");
        }
    }

    static void putBack(Stack stack, Path copy) throws IOException {
        remove(stack, "pawl.db");
        Files.copy(copy, stack.data("pawl.db"));
    }

    static void remove(Stack stack, String database) throws IOException {
        for (String suffix : List.of("", "-wal", "-shm")) {
            Files.deleteIfExists(stack.data(database + suffix));
        }
    }

    static void postgres(String program, String jdbcUrl, String... arguments) throws Exception {
        ProcessBuilder command = new ProcessBuilder(
                ThrowawayPostgres.programs().resolve(program).toString(), "--dbname=" + jdbcUrl.replace("jdbc:", ""));
        command.command().addAll(List.of(arguments));
        Process process = command.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes());
        assertThat(process.waitFor()).as(output).isZero();
    }
}
