package dev.pawl.core.access;

import org.jspecify.annotations.Nullable;

/** The most awake sandboxes and projects that one tenant may have. Null stands for the default. */
public record TenantLimits(
        @Nullable Integer sandboxes, @Nullable Integer projects) {}
