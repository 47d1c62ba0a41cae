package dev.pawl.workflows.sandbox;

/** Why a sandbox's data is saved. */
public enum Parting {
    PAUSE,
    STOP,
    /** It could not be repaired. */
    DISCARD,
    /** A new sandbox is about to be given the data. */
    HAND_OVER
}
