package dev.pawl.core.build;

import dev.pawl.core.Required;
import org.jspecify.annotations.Nullable;

/** Names the version whose files and settings the next one takes. */
public record RestoreRequest(@Required @Nullable Integer version) {}
