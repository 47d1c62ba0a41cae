package dev.pawl.e2b.client;

import org.jspecify.annotations.Nullable;

/** All that is needed to reach a sandbox. The tokens are secrets, and survive a pause. */
public record SandboxRef(
        String id,
        String domain,
        @Nullable String envdToken,
        @Nullable String trafficToken) {
    @Override
    public String toString() {
        return "SandboxRef[id=" + id + ", domain=" + domain + "]";
    }
}
