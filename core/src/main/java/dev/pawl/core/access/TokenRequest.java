package dev.pawl.core.access;

import org.jspecify.annotations.Nullable;

/** A token to make, and how long it should last. */
public record TokenRequest(@Nullable Integer ttlSeconds) {}
