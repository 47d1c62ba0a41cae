package dev.pawl.activities;

import static java.util.Objects.requireNonNull;

import dev.pawl.activities.sandbox.Box;
import dev.pawl.domain.BuildError;
import dev.pawl.domain.BuildFailure;
import dev.pawl.domain.ErrorCode;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.SandboxRef;
import dev.pawl.e2b.client.SandboxState;
import dev.pawl.store.Layer;
import dev.pawl.store.SandboxRecord;
import dev.pawl.store.Store;
import dev.pawl.workflows.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This deployment's sandboxes at E2B, kept in step with their records. */
public final class Fleet {
    public static final String DEPLOYMENT_LABEL = "pawl-deployment";
    public static final String KEY_LABEL = "pawl-sandbox";

    private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);

    /** How long after a doubtful create its duplicate may still turn up in E2B's listing. */
    private static final Duration DUPLICATE_WATCH = Duration.ofMinutes(2);

    private static final int TRIES_OF_A_LAYER = 3;

    private final Store store;
    private final E2bClient e2b;
    private final ActivitySettings settings;
    private final Room room;

    Fleet(Store store, E2bClient e2b, ActivitySettings settings) {
        this.store = store;
        this.e2b = e2b;
        this.settings = settings;
        this.room = new Room(store, settings);
    }

    /** The target's sandbox, taken for its work. Throws if it was released, or later work has it. */
    SandboxRecord take(Target target) {
        if (!store.sandboxes().unsettle(target.sandbox(), target.epoch())) {
            throw lost();
        }
        return record(target);
    }

    SandboxRecord record(Target target) {
        return store.sandboxes()
                .get(target.sandbox())
                .filter(sandbox -> sandbox.state() != SandboxRecord.State.RELEASED)
                .orElseThrow(Fleet::lost);
    }

    /** The target's sandbox, which may be a layer's. */
    Box box(Target target) {
        return store.sandboxes()
                .get(target.sandbox())
                .filter(sandbox -> sandbox.state() != SandboxRecord.State.RELEASED)
                .map(this::box)
                .or(() -> store.layers()
                        .get(target.sandbox())
                        .map(Layer::access)
                        .map(access -> box(access).withNoSidecar()))
                .orElseThrow(Fleet::lost);
    }

    Box box(SandboxRecord sandbox) {
        Box box = box(access(sandbox));
        return sandbox.role() == SandboxRecord.Role.WORKSPACE ? box.withNoSidecar() : box;
    }

    private Box box(SandboxRecord.Access access) {
        return new Box(
                e2b.sandbox(new SandboxRef(
                        access.sandboxId(),
                        requireNonNull(access.domain()),
                        access.envdToken(),
                        access.trafficToken())),
                settings.browserArguments());
    }

    /** Makes the sandbox, or finds the one that an earlier attempt made. */
    SandboxRecord create(Target target, String template, Supplier<Optional<SandboxRecord.Origin>> layer) {
        SandboxRecord claim = room.take(
                        target,
                        () -> store.sandboxes()
                                .claim(
                                        target.project().id(),
                                        target.sandbox(),
                                        target.purpose() == Target.Purpose.WORKSPACE
                                                ? SandboxRecord.Role.WORKSPACE
                                                : SandboxRecord.Role.PREVIEW,
                                        template,
                                        target.epoch()))
                .orElseThrow(Fleet::lost);
        if (claim.access() == null) {
            if (claim.creates() == 1) {
                layer.get().ifPresent(origin -> store.sandboxes().startFrom(claim.key(), origin));
            }
            Optional<SandboxInfo> earlier =
                    claim.creates() > 1 ? labelled(claim).stream().findFirst() : Optional.empty();
            SandboxRef made = earlier.flatMap(found -> connect(found.id()))
                    .orElseGet(() -> request(target, record(target)))
                    .ref();
            if (!store.sandboxes().created(claim.key(), access(made)) && !isRecorded(claim.key(), made.id())) {
                e2b.kill(made.id());
            }
        }
        return record(target);
    }

    private Sandbox request(Target target, SandboxRecord claim) {
        Map<String, String> labels = new HashMap<>(labels(claim));
        labels.put("pawl-project", target.project().workflowId());
        SandboxRecord.Origin origin = claim.origin();
        String template = origin == null ? claim.template() : origin.snapshot();
        try {
            return e2b.create(NewSandbox.of(template, settings.lease())
                    .withMetadata(labels)
                    .withAutoPause(true)
                    .withIdempotencyKey(claim.key() + template));
        } catch (E2bException e) {
            if (e.status() == 429) {
                store.sandboxes().refused(claim.key());
            }
            if (origin != null
                    && (e.kind() == E2bException.Kind.NOT_FOUND
                            || (e.status() >= 500 && claim.creates() >= TRIES_OF_A_LAYER))) {
                // The snapshot is gone, or no machine will start it. The next sandbox starts from the template.
                store.layers().retire(origin.layer());
                throw lost();
            }
            if (e.kind() == E2bException.Kind.NOT_FOUND) {
                throw new BuildFailure(BuildError.of(
                        ErrorCode.TEMPLATE_NOT_FOUND,
                        "E2B has no template \"" + claim.template()
                                + "\". Build Pawl's template, or name another in E2B_TEMPLATE."));
            }
            if (e.errorCode().filter("idempotency_outcome_unknown"::equals).isPresent()) {
                // The key is spent. A new record has a new one, and releasing this one sweeps up what it made.
                throw lost();
            }
            throw e;
        }
    }

    void resume(SandboxRecord sandbox) {
        if (connect(access(sandbox).sandboxId()).isEmpty()) {
            throw lost();
        }
    }

    /** A step cannot wait for room in the plan. A preview's replacement can, and a workspace may hold unsaved work. */
    void resumeInStep(Target target) {
        try {
            resume(take(target));
        } catch (E2bException e) {
            throw e.kind() == E2bException.Kind.CONCURRENCY_LIMIT && target.purpose() != Target.Purpose.WORKSPACE
                    ? lost()
                    : e;
        }
    }

    void pause(SandboxRecord sandbox) {
        removeDuplicates(sandbox);
        try {
            e2b.pause(access(sandbox).sandboxId());
        } catch (E2bException e) {
            throw e.kind() == E2bException.Kind.NOT_FOUND ? lost() : e;
        }
    }

    /** Kills the sandbox and its duplicates. Does nothing if later work has it. */
    void release(Target target) {
        if (store.sandboxes().release(target.project().id(), target.sandbox(), target.epoch())) {
            store.sandboxes().get(target.sandbox()).ifPresent(sandbox -> {
                if (sandbox.access() != null) {
                    e2b.kill(sandbox.access().sandboxId());
                }
                removeDuplicates(sandbox);
                store.sandboxes().forget(sandbox.key());
            });
        }
    }

    /** The proxy gives one answer for a paused sandbox, a killed one and, for a moment, a busy one. */
    boolean mayBeRunning(String key) {
        try {
            return store.sandboxes()
                    .get(key)
                    .map(SandboxRecord::access)
                    .flatMap(access -> e2b.get(access.sandboxId()))
                    .filter(info -> info.state() == SandboxState.RUNNING)
                    .isPresent();
        } catch (E2bException unknown) {
            return true;
        }
    }

    /** Called every few seconds while anything uses the sandbox. A failure waits for the next call. */
    void maintain(String key) {
        try {
            store.sandboxes()
                    .get(key)
                    .filter(sandbox -> sandbox.state().isAwake())
                    .ifPresent(sandbox -> {
                        Instant now = Instant.now();
                        if (sandbox.renewedAt()
                                .plus(settings.lease().dividedBy(3))
                                .isBefore(now)) {
                            renew(sandbox, now);
                        }
                        if (sandbox.createdAt().plus(DUPLICATE_WATCH).isAfter(now)) {
                            removeDuplicates(sandbox);
                        }
                    });
        } catch (RuntimeException e) {
            LOG.info("Could not renew sandbox {}: {}", key, e.getMessage());
        }
    }

    /** E2B caps a lifetime silently, so only the expiry that it reports tells that the plan's limit is near. */
    private void renew(SandboxRecord sandbox, Instant now) {
        String id = access(sandbox).sandboxId();
        e2b.setTimeout(id, settings.lease());
        Instant expected = now.plus(settings.lease()).minus(settings.lease().dividedBy(6));
        boolean capped = e2b.get(id)
                .filter(info ->
                        info.state() == SandboxState.RUNNING && info.endAt().isBefore(expected))
                .isPresent();
        store.sandboxes().renewed(sandbox.key(), capped);
        if (capped) {
            store.projects().nudge(sandbox.projectId());
        }
    }

    private void removeDuplicates(SandboxRecord sandbox) {
        SandboxRecord.Access kept = sandbox.access();
        if (sandbox.creates() > (kept == null ? 0 : 1)) {
            labelled(sandbox).stream()
                    .map(SandboxInfo::id)
                    .filter(id -> kept == null || !id.equals(kept.sandboxId()))
                    .forEach(e2b::kill);
        }
    }

    private boolean isRecorded(String key, String sandboxId) {
        return store.sandboxes()
                .get(key)
                .map(SandboxRecord::access)
                .filter(access -> access.sandboxId().equals(sandboxId))
                .isPresent();
    }

    private Optional<Sandbox> connect(String sandboxId) {
        try {
            return Optional.of(e2b.connect(sandboxId, settings.lease()).sandbox());
        } catch (E2bException e) {
            if (e.kind() == E2bException.Kind.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private List<SandboxInfo> labelled(SandboxRecord sandbox) {
        return e2b.list(labels(sandbox));
    }

    private Map<String, String> labels(SandboxRecord sandbox) {
        return Map.of(DEPLOYMENT_LABEL, store.deploymentId(), KEY_LABEL, sandbox.key());
    }

    static SandboxRecord.Access access(SandboxRef made) {
        return new SandboxRecord.Access(made.id(), made.domain(), made.envdToken(), made.trafficToken());
    }

    private static SandboxRecord.Access access(SandboxRecord sandbox) {
        return Optional.ofNullable(sandbox.access()).orElseThrow(Fleet::lost);
    }

    static BuildFailure lost() {
        return new BuildFailure(BuildError.of(ErrorCode.SANDBOX_LOST));
    }
}
