package dev.pawl.api.model;

import org.jspecify.annotations.Nullable;

/** A project with its new settings, and the build that checks them if they made a version. */
public record ConfiguredView(ProjectView project, @Nullable BuildView build) {}
