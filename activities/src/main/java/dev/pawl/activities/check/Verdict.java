package dev.pawl.activities.check;

import dev.pawl.domain.BuildError;
import dev.pawl.domain.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param error null when the version works */
public record Verdict(@Nullable BuildError error, List<Warning> warnings) {
    public boolean passed() {
        return error == null;
    }
}
