package dev.pawl.core.data;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One save of an app's data.
 *
 * @param save its number; null with {@code savedAt} if nothing was ever saved
 * @param leftOut how many files did not fit in it
 * @param saves every save that is kept, newest first
 */
public record DataView(
        @Nullable Integer save, @Nullable Instant savedAt, List<SavedFile> files, int leftOut, List<Save> saves) {
    public record SavedFile(String path, long size, Instant modifiedAt) {}

    public record Save(int save, Instant savedAt) {}
}
