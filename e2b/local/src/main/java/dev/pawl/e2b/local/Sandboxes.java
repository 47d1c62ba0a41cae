package dev.pawl.e2b.local;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * All sandboxes and snapshots, and the rules that span them. Its monitor guards the plan's limits and which snapshots
 * are in use. It is held briefly, and no sandbox's monitor is taken under it.
 */
public final class Sandboxes {
    private static final Logger LOG = LoggerFactory.getLogger(Sandboxes.class);

    private final Host host;
    private final Set<String> templates;
    private final Map<String, Sandbox> sandboxes = new ConcurrentHashMap<>();
    private final List<Snapshot> snapshots = new ArrayList<>();
    private final Deque<Instant> recentCreates = new ArrayDeque<>();
    private boolean closed;

    Sandboxes(Host host, Set<String> templates) throws IOException {
        this.host = host;
        this.templates = templates;
        snapshots.addAll(host.state().load("snapshots", Snapshot.class));
        for (Sandbox.Saved saved : host.state().load("sandboxes", Sandbox.Saved.class)) {
            Sandbox sandbox = new Sandbox(host, saved, Sandbox.State.PAUSED);
            if (saved.paused() || saved.spec().autoPause()) {
                sandboxes.put(saved.spec().id(), sandbox);
            } else {
                sandbox.destroy();
            }
        }
    }

    /** Running and paused ones. One that is resuming still reads as paused; a new one is unseen until it runs. */
    public Stream<Sandbox> all() {
        return sandboxes.values().stream().filter(Sandboxes::visible);
    }

    @Nullable
    public Sandbox find(String id) {
        Sandbox sandbox = sandboxes.get(id);
        return sandbox != null && visible(sandbox) ? sandbox : null;
    }

    private static boolean visible(Sandbox sandbox) {
        return sandbox.state() != Sandbox.State.GONE && !sandbox.startedAt().equals(Instant.EPOCH);
    }

    public Sandbox get(String id) {
        Sandbox sandbox = find(id);
        if (sandbox == null) {
            throw ApiError.noSandbox(id);
        }
        return sandbox;
    }

    public Sandbox create(SandboxSpec spec) throws IOException {
        Duration timeout = checkedTimeout(spec.timeoutSeconds());
        Sandbox sandbox = admit(spec);
        try {
            sandbox.run(timeout);
            return sandbox;
        } catch (IOException | RuntimeException e) {
            sandbox.destroy();
            throw new ApiError(500, "Failed to create sandbox: " + e.getMessage(), "sandbox_create_failed");
        }
    }

    private synchronized Sandbox admit(SandboxSpec spec) {
        Instant now = Instant.now();
        recentCreates.removeIf(time -> time.isBefore(now.minusSeconds(1)));
        if (recentCreates.size() >= host.script().limits().createsPerSecond()) {
            throw new ApiError(429, ApiError.RATE_LIMITED);
        }
        recentCreates.add(now);
        Snapshot origin = templates.contains(spec.template()) ? null : snapshotNamed(spec.template());
        Sandbox sandbox = new Sandbox(
                host, new Sandbox.Saved(spec, origin, now, Instant.EPOCH, now, false), Sandbox.State.STARTING);
        takeSlot(sandbox);
        sandboxes.put(spec.id(), sandbox);
        return sandbox;
    }

    private synchronized void takeSlot(Sandbox sandbox) {
        if (closed) {
            throw new ApiError(503, "The server is shutting down");
        }
        sandboxes.values().removeIf(each -> each.state() == Sandbox.State.GONE);
        int limit = host.script().limits().concurrentSandboxes();
        if (sandboxes.values().stream().filter(each -> each.state().holdsSlot()).count() >= limit) {
            throw new ApiError(429, "You have reached the maximum number of concurrent E2B sandboxes (" + limit + ").");
        }
        sandbox.markStarting();
    }

    /** Resumes a paused sandbox and returns true, or extends a running one. */
    public boolean connect(Sandbox sandbox, int timeoutSeconds, boolean keepMemory) throws IOException {
        Duration timeout = checkedTimeout(timeoutSeconds);
        synchronized (sandbox) {
            if (sandbox.state() == Sandbox.State.PAUSED) {
                if (!keepMemory) {
                    sandbox.pause(false);
                }
                takeSlot(sandbox);
                sandbox.run(timeout);
                return true;
            }
            requireRunning(sandbox);
            if (Instant.now().plus(timeout).isAfter(sandbox.endAt())) {
                sandbox.expireIn(timeout);
            }
            return false;
        }
    }

    /** Resumes a sandbox because a request came for it. */
    public boolean wake(Sandbox sandbox) throws IOException {
        long seconds = Math.max(300, sandbox.spec.timeoutSeconds());
        return connect(
                sandbox,
                (int) Math.min(seconds, host.script().limits().maxLifetime().toSeconds()),
                true);
    }

    public void setTimeout(String id, int seconds) {
        Sandbox sandbox = settled(id);
        synchronized (sandbox) {
            requireRunning(sandbox);
            sandbox.expireIn(Duration.ofSeconds(seconds));
        }
    }

    public void pause(String id, boolean keepMemory) throws IOException {
        Sandbox sandbox = settled(id);
        synchronized (sandbox) {
            if (sandbox.state() == Sandbox.State.PAUSED) {
                throw new ApiError(409, "Error pausing sandbox - sandbox '" + id + "' is already paused");
            }
            requireRunning(sandbox);
            sandbox.pause(keepMemory);
        }
    }

    public void kill(String id) throws IOException {
        Sandbox sandbox = get(id);
        synchronized (sandbox) {
            get(id).destroy();
        }
    }

    public Snapshot snapshot(String sandboxId, String reference) throws IOException {
        Sandbox sandbox = settled(sandboxId);
        String id = Tokens.newId();
        Path folder = host.snapshots().resolve(id);
        try {
            synchronized (sandbox) {
                requireRunning(sandbox);
                sandbox.snapshotTo(folder);
            }
            return register(id, sandbox, reference);
        } catch (IOException | RuntimeException e) {
            host.state().discard(folder);
            throw e;
        }
    }

    private synchronized Snapshot register(String id, Sandbox source, String reference) throws IOException {
        String templateId = snapshots.stream()
                .filter(each -> each.inTemplate(reference))
                .map(Snapshot::templateId)
                .findFirst()
                .orElse(id);
        Snapshot snapshot = new Snapshot(
                id,
                templateId,
                Snapshot.nameOf(reference),
                Snapshot.tagOf(reference),
                source.spec.id(),
                Instant.now(),
                source.envVars());
        StateFolder.save(host.snapshots().resolve(id), snapshot);
        snapshots.add(snapshot);
        return snapshot;
    }

    /** The newest snapshot under each reference. Older ones stay on disk, since sandboxes may rest on them. */
    public synchronized Collection<Snapshot> snapshots() {
        Map<String, Snapshot> newest = new HashMap<>();
        snapshots.stream()
                .sorted(Comparator.comparing(Snapshot::createdAt))
                .forEach(each -> newest.put(each.reference(), each));
        return newest.values();
    }

    private Snapshot snapshotNamed(String reference) {
        return snapshots().stream()
                .filter(each -> each.inTemplate(reference) && each.tag().equals(Snapshot.tagOf(reference)))
                .findFirst()
                .orElseThrow(() -> noTemplate(reference));
    }

    public synchronized void deleteSnapshot(String reference) throws IOException {
        List<Snapshot> doomed =
                snapshots.stream().filter(each -> each.inTemplate(reference)).toList();
        if (doomed.isEmpty()) {
            throw noTemplate(reference);
        }
        if (sandboxes.values().stream()
                .anyMatch(each ->
                        each.state() != Sandbox.State.GONE && each.origin != null && doomed.contains(each.origin))) {
            throw new ApiError(
                    400,
                    "cannot delete template '" + reference
                            + "' because there are running or paused sandboxes using it");
        }
        snapshots.removeAll(doomed);
        for (Snapshot snapshot : doomed) {
            host.state().discard(host.snapshots().resolve(snapshot.id()));
        }
    }

    void shutDown() {
        synchronized (this) {
            closed = true;
        }
        for (Sandbox sandbox : sandboxes.values()) {
            try {
                sandbox.shutDown();
            } catch (IOException e) {
                LOG.warn("Could not stop sandbox {}", sandbox.spec.id(), e);
            }
        }
    }

    private Sandbox settled(String id) {
        Sandbox sandbox = get(id);
        if (sandbox.state() == Sandbox.State.SNAPSHOTTING) {
            throw new ApiError(409, "Sandbox '" + id + "' is in transition");
        }
        return sandbox;
    }

    private static void requireRunning(Sandbox sandbox) {
        if (sandbox.state() != Sandbox.State.RUNNING) {
            throw ApiError.noSandbox(sandbox.spec.id());
        }
    }

    private Duration checkedTimeout(int seconds) {
        Duration longest = host.script().limits().maxLifetime();
        if (seconds <= 0) {
            throw new ApiError(400, "Timeout must be greater than 0");
        }
        if (seconds > longest.toSeconds()) {
            String limit = longest.toHours() > 0 ? longest.toHours() + " hours" : longest.toSeconds() + " seconds";
            throw new ApiError(400, "Timeout cannot be greater than " + limit);
        }
        return Duration.ofSeconds(seconds);
    }

    private static ApiError noTemplate(String reference) {
        return new ApiError(404, "template '" + reference + "' not found");
    }
}
