package dev.pawl.core.project;

import dev.pawl.core.build.BuildView;
import org.jspecify.annotations.Nullable;

/** A project with its new settings, and the build that checks them if they made a version. */
public record ConfiguredView(ProjectView project, @Nullable BuildView build) {}
