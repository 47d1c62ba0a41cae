package dev.pawl.core.sandbox;

import static java.util.Objects.requireNonNull;

import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.SandboxRef;
import dev.pawl.store.sandbox.SandboxRecord;
import jakarta.inject.Named;

/** Turns what the store keeps of a sandbox into a way in, with no call to E2B's API. */
@Named
public record SandboxAccess(E2bClient e2b) {
    public Sandbox reach(SandboxRecord.Access access) {
        return e2b.sandbox(new SandboxRef(
                access.sandboxId(), requireNonNull(access.domain()), access.envdToken(), access.trafficToken()));
    }
}
