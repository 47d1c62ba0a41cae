package dev.pawl.e2b.client;

import org.jspecify.annotations.Nullable;

/** Hears of each HTTP call, on the caller's thread, for metrics or traces. It must not throw. */
public interface CallListener {
    CallListener NONE = operation -> failure -> {};

    /**
     * @param operation one of a few fixed names, with no id or path in it: {@code POST /sandboxes/{id}/pause}, {@code
     *     GET /files}, {@code POST /process.Process/Start}, or {@code port} for any request to a sandbox's port
     */
    End begin(String operation);

    interface End {
        /** Called once. A call that streams ends here when its stream has opened. */
        void end(@Nullable RuntimeException failure);
    }
}
