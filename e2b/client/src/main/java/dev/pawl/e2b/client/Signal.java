package dev.pawl.e2b.client;

/** The two signals that E2B can send. */
public enum Signal {
    SIGTERM,
    SIGKILL
}
