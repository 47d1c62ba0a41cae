package dev.pawl.e2b.local;

/** The kinds of request that the server tells apart. Each request is exactly one. */
public enum Operation {
    CREATE,
    GET,
    LIST,
    KILL,
    SET_TIMEOUT,
    PAUSE,
    /** A connect to a sandbox that is not paused. */
    CONNECT,
    /** A connect or resume that finds its sandbox paused. */
    RESUME,
    SNAPSHOT,
    LIST_SNAPSHOTS,
    DELETE_SNAPSHOT,
    FIND_TEMPLATE,
    /** Starting a process. */
    START,
    /** Connecting to a process. */
    ATTACH,
    LIST_PROCESSES,
    SIGNAL,
    STDIN,
    UPLOAD,
    DOWNLOAD,
    /** Stat, MakeDir, Move, ListDir and Remove. */
    FILESYSTEM,
    HEALTH,
    /** Any request to a port other than envd's. */
    PREVIEW
}
