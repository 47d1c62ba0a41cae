package dev.pawl.activities.check;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.Findings;
import dev.pawl.domain.build.Warning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A verdict. The version works if its findings have no errors. */
public record CheckResult(Findings findings, List<Warning> warnings) {
    public boolean passed() {
        return findings.errors().isEmpty();
    }

    public @Nullable BuildError error() {
        return passed() ? null : findings.errors().getFirst();
    }
}
