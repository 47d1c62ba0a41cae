package dev.pawl.core.sandbox;

/** The sandbox lacks this release's script and sidecar. It may have another release's, whose answers do not count. */
public final class NotSetUp extends RuntimeException {
    public NotSetUp() {
        super("The sandbox is not set up for this release of Pawl");
    }
}
