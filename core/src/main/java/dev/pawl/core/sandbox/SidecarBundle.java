package dev.pawl.core.sandbox;

import dev.pawl.core.Resources;
import dev.pawl.domain.Hashes;

/** The sidecar as one file that Node 20 runs with nothing installed. */
public final class SidecarBundle {
    /** The hash by which a running sidecar names itself. */
    public static final String VERSION = Hashes.sha256(bytes());

    private SidecarBundle() {}

    public static byte[] bytes() {
        return Resources.read(SidecarBundle.class, "sidecar.mjs");
    }
}
