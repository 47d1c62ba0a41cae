package dev.pawl.activities.check;

import static java.util.Objects.requireNonNull;

import dev.pawl.domain.Hashes;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The sidecar as one file that Node 20 runs with nothing installed. */
public final class SidecarBundle {
    /** The hash by which a running sidecar names itself. */
    public static final String VERSION = Hashes.sha256(bytes());

    private SidecarBundle() {}

    public static byte[] bytes() {
        try (InputStream bundle = SidecarBundle.class.getResourceAsStream("sidecar.mjs")) {
            return requireNonNull(bundle, "The build did not bundle the sidecar")
                    .readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
