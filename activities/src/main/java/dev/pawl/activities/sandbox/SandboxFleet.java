package dev.pawl.activities.sandbox;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.spare.SparePool;
import dev.pawl.core.sandbox.SandboxAccess;
import dev.pawl.core.sandbox.SandboxHandle;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.store.project.Projects;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.sandbox.Spare;
import dev.pawl.store.sandbox.Spares;
import dev.pawl.workflows.Target;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This deployment's sandboxes at E2B, kept in step with their records. */
@Named
public record SandboxFleet(
        Sandboxes sandboxes,
        Spares spares,
        SparePool pool,
        Projects projects,
        E2bSandboxes e2b,
        SandboxLabels labels,
        SandboxAccess handles,
        SandboxCapacity capacity,
        ActivitySettings settings) {

    private static final Logger LOG = LoggerFactory.getLogger(SandboxFleet.class);

    /** How long after a doubtful create its duplicate may still turn up in E2B's listing. */
    private static final Duration DUPLICATE_WATCH = Duration.ofMinutes(2);

    private static final int TRIES_OF_A_SPARE = 3;
    private static final int TRIES_FOR_AN_ANSWER = 3;

    /** The target's sandbox, taken for its work. Throws if it was released, or later work has it. */
    public SandboxRecord take(Target target) {
        if (!sandboxes.unsettle(target.sandbox(), target.epoch())) {
            throw lost();
        }
        return record(target);
    }

    private SandboxRecord record(Target target) {
        return sandboxes.held(target.sandbox()).orElseThrow(SandboxFleet::lost);
    }

    /** The target's sandbox, which may be a spare that is being made. */
    public SandboxHandle handle(Target target) {
        return sandboxes
                .held(target.sandbox())
                .map(this::handle)
                .or(() -> spares.get(target.sandbox())
                        .filter(spare -> spare.state() == Spare.State.MAKING)
                        .map(Spare::access)
                        .map(access -> handle(access, true)))
                .orElseThrow(SandboxFleet::lost);
    }

    SandboxHandle handle(SandboxRecord sandbox) {
        return handle(access(sandbox), sandbox.role() == SandboxRecord.Role.PREVIEW);
    }

    private SandboxHandle handle(SandboxRecord.Access access, boolean isPreview) {
        return new SandboxHandle(handles.reach(access), isPreview ? settings.browserArguments() : null);
    }

    /** Claims a spare or makes a sandbox, unless an earlier attempt has. */
    SandboxRecord create(Target target, String template) {
        SandboxRecord claim = capacity.take(
                        target,
                        () -> sandboxes.claim(
                                target.projectId(),
                                target.sandbox(),
                                target.purpose() == Target.Purpose.WORKSPACE
                                        ? SandboxRecord.Role.WORKSPACE
                                        : SandboxRecord.Role.PREVIEW,
                                template,
                                target.epoch()))
                .orElseThrow(SandboxFleet::lost);
        if (claim.access() == null) {
            if (claim.creates() == 1) {
                pool.claimFor(target, claim);
            }
            SandboxRecord wanted = record(target);
            SandboxRecord.Access made =
                    wanted.spare() == null ? findOrRequest(target, wanted) : wake(target, wanted, wanted.spare());
            if (!sandboxes.created(claim.key(), made) && !isRecorded(claim.key(), made.sandboxId())) {
                e2b.kill(made);
            }
        }
        return record(target);
    }

    private SandboxRecord.Access wake(Target target, SandboxRecord claim, String spareId) {
        try {
            SandboxRecord.Access spare = spares.get(spareId).map(Spare::access).orElseThrow(SandboxFleet::lost);
            e2b.resume(spare);
            return spare;
        } catch (BuildFailure | E2bException e) {
            if (e instanceof E2bException fault
                    && (fault.status() == 429 || (fault.retryable() && claim.creates() < TRIES_OF_A_SPARE))) {
                throw e;
            }
            // The others may have gone the same way, and a build tries only a few sandboxes.
            spares.ready(target.project().tenant()).forEach(spares::retire);
            throw lost();
        }
    }

    private SandboxRecord.Access findOrRequest(Target target, SandboxRecord claim) {
        Optional<SandboxRecord.Access> earlier = claim.creates() > 1 ? e2b.find(labels.of(claim)) : Optional.empty();
        return earlier.orElseGet(() -> request(target, claim));
    }

    private SandboxRecord.Access request(Target target, SandboxRecord claim) {
        Map<String, String> metadata = new HashMap<>(labels.of(claim));
        metadata.put("pawl-project", target.project().workflowId());
        try {
            return e2b.create(NewSandbox.of(claim.template(), settings.lease())
                    .withMetadata(metadata)
                    .withAutoPause(true)
                    .withIdempotencyKey(claim.key() + claim.template()));
        } catch (E2bException e) {
            if (e.status() == 429) {
                sandboxes.refused(claim.key());
            }

            if (e.kind() == E2bException.Kind.NOT_FOUND) {
                throw BuildFailure.of(
                        ErrorCode.TEMPLATE_NOT_FOUND,
                        "E2B has no template \"" + claim.template()
                                + "\". Run bin/pawl-template, or name another in E2B_TEMPLATE.");
            }
            if (e.errorCode().filter("idempotency_outcome_unknown"::equals).isPresent()) {
                // The key is spent. A new record has a new one, and releasing this one sweeps up what it made.
                throw lost();
            }
            throw e;
        }
    }

    /** If E2B turns it down, the record says that the sandbox is paused, so that nothing tries to repair it. */
    void resume(Target target) {
        try {
            e2b.resume(access(record(target)));
        } catch (E2bException e) {
            boolean isRefused = e.kind() == E2bException.Kind.DENIED;
            if (isRefused || e.status() == 429 || E2bOutage.caused(e)) {
                sandboxes.paused(target.projectId(), target.sandbox(), target.epoch());
            }
            throw isRefused
                    ? BuildFailure.of(
                            ErrorCode.RESUME_REFUSED, ErrorCode.RESUME_REFUSED.summary() + " " + e.getMessage())
                    : E2bOutage.orItself(e);
        }
    }

    /** A step cannot wait for room in the plan. A preview's replacement can, and a workspace may hold unsaved work. */
    public void resumeInStep(Target target) {
        if (take(target).state() == SandboxRecord.State.PAUSED) {
            sandboxes.resumed(target.projectId(), target.sandbox(), target.epoch());
        }
        try {
            resume(target);
        } catch (E2bException e) {
            throw e.kind() == E2bException.Kind.CONCURRENCY_LIMIT && target.purpose() != Target.Purpose.WORKSPACE
                    ? lost()
                    : e;
        }
    }

    void pause(SandboxRecord sandbox) {
        try {
            removeDuplicates(sandbox);
            e2b.pause(access(sandbox));
            spares.notePausesWork();
        } catch (E2bException e) {
            throw E2bOutage.orItself(e);
        }
    }

    /** Kills the sandbox and its duplicates. Does nothing if later work has it. */
    void release(Target target) {
        if (sandboxes.release(target.projectId(), target.sandbox(), target.epoch())) {
            sandboxes.get(target.sandbox()).ifPresent(sandbox -> {
                if (sandbox.access() != null) {
                    e2b.kill(sandbox.access());
                }
                removeDuplicates(sandbox);
                sandboxes.forget(sandbox.key());
            });
        }
    }

    /** The proxy gives one answer for a paused sandbox, a killed one and, for a moment, a busy one. */
    public boolean mayBeRunning(String key) {
        try {
            return sandboxes
                    .get(key)
                    .map(SandboxRecord::access)
                    .flatMap(e2b::running)
                    .isPresent();
        } catch (E2bException unknown) {
            return true;
        }
    }

    /** False only if E2B says that it has no such sandbox. A wrong yes fails the work that could have had a new one. */
    public boolean mayExist(SandboxRecord sandbox) {
        for (int tries = 0; tries < TRIES_FOR_AN_ANSWER; tries++) {
            try {
                return e2b.exists(access(sandbox));
            } catch (E2bException e) {
                LOG.info("E2B did not say whether sandbox {} exists: {}", sandbox.key(), e.getMessage());
            }
        }
        return true;
    }

    /** Called every few seconds while anything uses the sandbox. A failure waits for the next call. */
    public void maintain(String key) {
        try {
            sandboxes.get(key).filter(sandbox -> sandbox.state().isAwake()).ifPresent(sandbox -> {
                Instant now = Instant.now();
                if (!sandbox.renewalDue(settings.lease()).isAfter(now)) {
                    renew(sandbox);
                }
                if (sandbox.createdAt().plus(DUPLICATE_WATCH).isAfter(now)) {
                    removeDuplicates(sandbox);
                }
            });
        } catch (RuntimeException e) {
            LOG.info("Could not renew sandbox {}: {}", key, e.getMessage());
        }
    }

    private void renew(SandboxRecord sandbox) {
        boolean capped = e2b.renewAndSeeCap(access(sandbox), settings.lease());
        sandboxes.renewed(sandbox.key(), capped);
        if (capped) {
            projects.nudge(sandbox.projectId());
        }
    }

    private void removeDuplicates(SandboxRecord sandbox) {
        SandboxRecord.Access kept = sandbox.access();
        if (sandbox.creates() > (kept == null ? 0 : 1)) {
            e2b.killDuplicates(labels.of(sandbox), kept);
        }
    }

    private boolean isRecorded(String key, String sandboxId) {
        return sandboxes
                .get(key)
                .map(SandboxRecord::access)
                .filter(access -> access.sandboxId().equals(sandboxId))
                .isPresent();
    }

    private static SandboxRecord.Access access(SandboxRecord sandbox) {
        return Optional.ofNullable(sandbox.access()).orElseThrow(SandboxFleet::lost);
    }

    public static BuildFailure lost() {
        return BuildFailure.of(ErrorCode.SANDBOX_LOST);
    }
}
