package dev.pawl.domain.data;

import java.time.Instant;

/**
 * The data of a sandbox at one instant.
 *
 * @param token tells it from any other attempt at a save with this number
 * @param version the one whose files were on disk
 * @param leftOut how many files did not fit, or could not be read
 */
public record DataSave(int number, String token, int version, int fileCount, int leftOut, Instant savedAt) {
    /** What comes before the first save. */
    public static final DataSave NONE = new DataSave(0, "", 0, 0, 0, Instant.EPOCH);

    public boolean isComplete() {
        return leftOut == 0;
    }
}
