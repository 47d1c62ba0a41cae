package dev.pawl.activities.check;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** @param error null when the version works */
public record CheckResult(@Nullable BuildError error, List<Warning> warnings) {
    public boolean passed() {
        return error == null;
    }
}
