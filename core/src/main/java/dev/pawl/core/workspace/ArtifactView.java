package dev.pawl.core.workspace;

import dev.pawl.domain.OneOf;
import dev.pawl.domain.command.Artifact;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file that came out of the workspace.
 *
 * @param status stored or conflict, which can be downloaded; too_large, no_room or unreadable
 * @param url where to download it, with the API's key
 */
public record ArtifactView(
        int id,
        @Nullable Integer command,
        String path,
        @OneOf(Artifact.Status.class) String status,
        String mediaType,
        long size,
        @Nullable String url,
        Instant createdAt) {

    /** Artifacts, newest first. Pass {@code next} as {@code before} for the following page. */
    public record Page(
            List<ArtifactView> artifacts, @Nullable Integer next) {}
}
