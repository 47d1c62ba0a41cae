package dev.pawl.core.access;

import org.jspecify.annotations.Nullable;

/** A key to make: for the caller's own tenant, unless it names another. */
public record KeyRequest(@Nullable String tenant, @Nullable String label) {}
