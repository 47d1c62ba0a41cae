package dev.pawl.e2b.client;

/** A sandbox that is still pausing already reads as paused. */
public enum SandboxState {
    RUNNING,
    PAUSED
}
