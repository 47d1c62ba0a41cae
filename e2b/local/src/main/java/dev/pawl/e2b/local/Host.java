package dev.pawl.e2b.local;

import dev.pawl.e2b.local.jail.Image;
import dev.pawl.e2b.local.jail.Jail;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * What all sandboxes share.
 *
 * @param sandboxes holds one folder for each sandbox
 * @param snapshots holds one folder for each snapshot
 * @param workers runs whatever blocks
 */
public record Host(
        Jail jail,
        StateFolder state,
        Path sandboxes,
        Path snapshots,
        Script script,
        Vertx vertx,
        ScheduledExecutorService timers,
        ExecutorService workers)
        implements AutoCloseable {
    static Host open(LocalE2bConfig config) throws IOException {
        StateFolder state = new StateFolder(config.stateDir());
        try {
            ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(1);
            timers.setRemoveOnCancelPolicy(true);
            FileSystemOptions noFileCache = new FileSystemOptions().setClassPathResolvingEnabled(false);
            return new Host(
                    new Jail(new Image(state.section("image"), config.toolFolders())),
                    state,
                    state.section("sandboxes"),
                    state.section("snapshots"),
                    new Script(config.limits()),
                    Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1).setFileSystemOptions(noFileCache)),
                    timers,
                    Executors.newCachedThreadPool());
        } catch (IOException | RuntimeException e) {
            state.close();
            throw e;
        }
    }

    @Override
    public void close() throws IOException {
        timers.shutdownNow();
        workers.shutdown();
        try (state) {
            await(vertx.close());
        }
    }

    /** Waits for Vert.x to open or close something. */
    static void await(Future<?> future) {
        future.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(20, TimeUnit.SECONDS)
                .join();
    }
}
