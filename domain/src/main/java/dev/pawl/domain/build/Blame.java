package dev.pawl.domain.build;

/** Who can mend a failure. */
public enum Blame {
    /** Fix the files or settings. */
    CODE,
    /** Build again. */
    PLATFORM
}
