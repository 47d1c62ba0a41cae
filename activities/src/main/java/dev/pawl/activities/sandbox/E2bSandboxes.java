package dev.pawl.activities.sandbox;

import dev.pawl.activities.ActivitySettings;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.client.SandboxRef;
import dev.pawl.e2b.client.SandboxState;
import dev.pawl.store.sandbox.SandboxRecord.Access;
import jakarta.inject.Named;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A sandbox's life at E2B, for previews, workspaces and spares alike. Each call is safe to repeat. The labels are the
 * metadata that tell a sandbox, and any duplicate that a lost reply left, from all others.
 */
@Named
public record E2bSandboxes(E2bClient e2b, ActivitySettings settings) {
    /** The one that an earlier attempt made. */
    public Optional<Access> find(Map<String, String> labels) {
        return e2b.list(labels).stream()
                .findFirst()
                .flatMap(found -> connect(found.id()))
                .map(E2bSandboxes::access);
    }

    public Access create(NewSandbox wanted) {
        return access(e2b.create(wanted).ref());
    }

    private static Access access(SandboxRef made) {
        return new Access(made.id(), made.domain(), made.envdToken(), made.trafficToken());
    }

    void resume(Access sandbox) {
        if (connect(sandbox.sandboxId()).isEmpty()) {
            throw SandboxFleet.lost();
        }
    }

    /** Whether the plan's limit on one run is near. E2B caps a lifetime silently, so only the expiry tells. */
    public boolean renewAndSeeCap(Access sandbox, Duration lease) {
        Instant expected = Instant.now().plus(lease).minus(lease.dividedBy(6));
        e2b.setTimeout(sandbox.sandboxId(), lease);
        return running(sandbox).filter(info -> info.endAt().isBefore(expected)).isPresent();
    }

    public void pause(Access sandbox) {
        try {
            e2b.pause(sandbox.sandboxId());
        } catch (E2bException e) {
            throw e.kind() == E2bException.Kind.NOT_FOUND ? SandboxFleet.lost() : e;
        }
    }

    public void kill(Access sandbox) {
        e2b.kill(sandbox.sandboxId());
    }

    public void killDuplicates(Map<String, String> labels, @Nullable Access kept) {
        e2b.list(labels).stream()
                .map(SandboxInfo::id)
                .filter(id -> kept == null || !id.equals(kept.sandboxId()))
                .forEach(e2b::kill);
    }

    boolean exists(Access sandbox) {
        return e2b.get(sandbox.sandboxId()).isPresent();
    }

    Optional<SandboxInfo> running(Access sandbox) {
        return e2b.get(sandbox.sandboxId()).filter(info -> info.state() == SandboxState.RUNNING);
    }

    private Optional<SandboxRef> connect(String sandboxId) {
        try {
            return Optional.of(
                    e2b.connect(sandboxId, settings.lease()).sandbox().ref());
        } catch (E2bException e) {
            if (e.kind() == E2bException.Kind.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
