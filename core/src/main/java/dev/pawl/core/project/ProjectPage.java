package dev.pawl.core.project;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Projects in the order of their ids. Pass {@code next} as {@code after} for the following page. */
public record ProjectPage(
        List<ProjectView> projects, @Nullable String next) {}
