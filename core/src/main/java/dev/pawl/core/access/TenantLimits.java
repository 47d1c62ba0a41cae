package dev.pawl.core.access;

import org.jspecify.annotations.Nullable;

/** The most that one tenant may have of each, with only awake sandboxes counted. Null stands for the default. */
public record TenantLimits(
        @Nullable Integer sandboxes,
        @Nullable Integer projects,
        @Nullable Long storedBytes,
        @Nullable Integer waitingBuilds) {}
