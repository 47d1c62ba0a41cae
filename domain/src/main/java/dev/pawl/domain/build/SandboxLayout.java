package dev.pawl.domain.build;

import dev.pawl.domain.Hashes;
import org.jspecify.annotations.Nullable;

/** Where things are in a preview sandbox. */
public final class SandboxLayout {
    public static final String HOME = "/home/user";
    public static final String PROJECT = HOME + "/project";

    /** Pawl's own scripts, markers and logs. */
    public static final String STATE = HOME + "/.pawl";

    /** The sidecar's port for visitors.  */
    public static final int FRONT_PORT = 49100;

    /** The sidecar's port for the worker and the API. */
    public static final int CONTROL_PORT = 49101;

    /** Fronts all of a sandbox's services. */
    public static final int SERVICES_PORT = 49102;

    /** Names the service that a request to that port is for. */
    public static final String SERVICE_HEADER = "X-Pawl-Service";

    /** Tells the sidecar the origin that the visitor sees, since E2B overwrites X-Forwarded-Host. */
    public static final String ORIGIN_HEADER = "X-Pawl-Origin";

    public static final String CONTROL_TOKEN_HEADER = "X-Pawl-Token";

    private SandboxLayout() {}

    /** What the sidecar's control calls take. It is derived, so that there is no further secret to store. */
    public static String controlToken(@Nullable String envdToken) {
        return Hashes.sha256("sidecar:" + envdToken);
    }
}
