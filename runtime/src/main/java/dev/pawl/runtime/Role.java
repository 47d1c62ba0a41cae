package dev.pawl.runtime;

/** What a process does. Each application declares its own as a bean, so the development stack has both. */
public enum Role {
    API,
    WORKER
}
