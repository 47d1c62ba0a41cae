package dev.pawl.core.build;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds, newest first. Pass {@code next} as {@code before} for the following page. */
public record BuildPage(List<BuildView> builds, @Nullable Integer next) {}
