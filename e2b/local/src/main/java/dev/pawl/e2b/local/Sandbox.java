package dev.pawl.e2b.local;

import static java.util.Objects.requireNonNull;

import dev.pawl.e2b.local.jail.Disk;
import dev.pawl.e2b.local.jail.Machine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One sandbox's life. Every change holds its monitor; reads do not, so the proxy never waits. */
public final class Sandbox {
    public enum State {
        STARTING,
        RUNNING,
        SNAPSHOTTING,
        PAUSED,
        GONE;

        boolean holdsSlot() {
            return this != PAUSED && this != GONE;
        }
    }

    /** What survives a restart of the server. */
    record Saved(
            SandboxSpec spec,
            @Nullable Snapshot origin,
            Instant createdAt,
            Instant startedAt,
            Instant endAt,
            boolean paused) {}

    private static final Logger LOG = LoggerFactory.getLogger(Sandbox.class);

    public final SandboxSpec spec;
    public final @Nullable Snapshot origin;
    public final Instant createdAt;
    private final Host host;
    private final Path folder;
    private volatile State state;
    private volatile Instant startedAt;
    private volatile Instant endAt;
    private volatile @Nullable Machine machine;
    private @Nullable ScheduledFuture<?> expiry;
    private boolean everSaved;

    Sandbox(Host host, Saved saved, State state) {
        this.host = host;
        this.spec = saved.spec();
        this.origin = saved.origin();
        this.createdAt = saved.createdAt();
        this.startedAt = saved.startedAt();
        this.endAt = saved.endAt();
        this.state = state;
        this.everSaved = state == State.PAUSED;
        this.folder = host.sandboxes().resolve(spec.id());
    }

    public State state() {
        return state;
    }

    public Instant startedAt() {
        return startedAt;
    }

    public Instant endAt() {
        return endAt;
    }

    /** Null unless it can take traffic. */
    @Nullable
    public Machine runningMachine() {
        return state == State.RUNNING || state == State.SNAPSHOTTING ? machine : null;
    }

    Map<String, String> envVars() {
        return spec.envVars().isEmpty() && origin != null ? origin.envVars() : spec.envVars();
    }

    /** Takes a concurrency slot, ahead of {@link #run}. */
    void markStarting() {
        state = State.STARTING;
    }

    /** Boots it, or continues its frozen processes. On failure it is left paused, with no processes. */
    synchronized void run(Duration timeout) throws IOException {
        if (state != State.STARTING) {
            throw ApiError.noSandbox(spec.id());
        }
        try {
            Machine frozen = machine;
            if (frozen == null) {
                boot();
            } else {
                frozen.thaw();
            }
            startedAt = Instant.now();
            expireIn(timeout);
            save(false);
            state = State.RUNNING;
        } catch (IOException | RuntimeException e) {
            state = State.PAUSED;
            stopMachine();
            throw e;
        }
    }

    private void boot() throws IOException {
        Machine booted =
                Machine.boot(host.vertx(), host.jail(), Files.createDirectories(folder), disk(), spec.internet());
        machine = booted;
        Map<String, String> variables = new HashMap<>(host.jail().environment());
        variables.putAll(envVars());
        variables.putAll(Map.of("E2B_SANDBOX", "true", "E2B_SANDBOX_ID", spec.id()));
        booted.addEnvironment(variables);
        booted.onExit(() -> host.workers().execute(() -> crashed(booted)));
    }

    /** Sets the expiry. Like E2B, it says nothing when the plan's lifetime cuts that short. */
    synchronized void expireIn(Duration timeout) {
        Instant wanted = Instant.now().plus(timeout);
        Instant cap = startedAt.plus(host.script().limits().maxLifetime());
        Instant deadline = wanted.isBefore(cap) ? wanted : cap;
        endAt = deadline;
        cancelExpiry();
        expiry = host.timers()
                .schedule(
                        () -> host.workers().execute(() -> expire(deadline)),
                        Duration.between(Instant.now(), deadline).toMillis(),
                        TimeUnit.MILLISECONDS);
    }

    private synchronized void expire(Instant deadline) {
        if (state == State.RUNNING && endAt.equals(deadline)) {
            end(spec.autoPause() && spec.autoPauseMemory());
        }
    }

    private synchronized void crashed(Machine exited) {
        if (exited.equals(machine)) {
            end(false);
        }
    }

    /** As in E2B, an unplanned end does not delete saved state: a sandbox that has some comes back as paused. */
    private void end(boolean keepMemory) {
        try {
            if (spec.autoPause() || everSaved) {
                pause(keepMemory);
            } else {
                destroy();
            }
        } catch (IOException | RuntimeException e) {
            LOG.warn("Could not end sandbox {}", spec.id(), e);
        }
    }

    synchronized void pause(boolean keepMemory) throws IOException {
        state = State.PAUSED;
        everSaved = true;
        endAt = Instant.now();
        cancelExpiry();
        save(true);
        Machine running = machine;
        if (keepMemory && running != null) {
            running.freeze();
        } else {
            stopMachine();
        }
    }

    /** Copies the disk into a folder, with every process held still. */
    synchronized void snapshotTo(Path destination) throws IOException {
        Machine running = requireNonNull(machine);
        state = State.SNAPSHOTTING;
        try {
            running.freeze();
            host.jail().copy(disk(), destination);
            everSaved = true;
        } finally {
            state = State.RUNNING;
            running.thaw();
        }
    }

    synchronized void rememberDisk() throws IOException {
        host.state().discard(folder.resolve("older"));
        host.jail().copy(disk(), folder.resolve("older"));
    }

    public synchronized void returnToOlderDisk() throws IOException {
        if (state != State.PAUSED) {
            return;
        }
        stopMachine();
        host.state().discard(folder.resolve("disk"));
        if (Files.exists(folder.resolve("older"))) {
            host.state().discard(folder.resolve("restored"));
            Files.move(folder.resolve("older"), folder.resolve("restored"));
        }
    }

    synchronized void destroy() throws IOException {
        state = State.GONE;
        stopMachine();
        host.state().discard(folder);
    }

    /** Ends its processes and leaves its record, which decides what the next server makes of it. */
    synchronized void shutDown() throws IOException {
        state = State.GONE;
        stopMachine();
    }

    private Disk disk() {
        Path restored = folder.resolve("restored/disk");
        Path snapshot =
                origin == null ? null : host.snapshots().resolve(origin.id()).resolve("disk");
        return new Disk(folder.resolve("disk"), Files.exists(restored) ? restored : snapshot);
    }

    private void stopMachine() throws IOException {
        cancelExpiry();
        Machine stopping = machine;
        machine = null;
        if (stopping != null) {
            stopping.stop();
        }
    }

    private void cancelExpiry() {
        if (expiry != null) {
            expiry.cancel(false);
        }
    }

    private void save(boolean paused) throws IOException {
        StateFolder.save(folder, new Saved(spec, origin, createdAt, startedAt, paused ? endAt : startedAt, paused));
    }
}
