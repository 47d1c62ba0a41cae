package dev.pawl.domain.project;

/** A change of state that was asked for and is not yet done. The latest one wins. */
public enum Wish {
    WAKE,
    RESTART,
    PAUSE,
    STOP
}
