package dev.pawl.domain.version;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One path in two versions. Null means that the version has no such file. */
public record FileChange(
        String path, @Nullable FileEntry before, @Nullable FileEntry after) {

    public boolean differs() {
        return !Objects.equals(before, after);
    }
}
