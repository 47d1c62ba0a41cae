package dev.pawl.domain.project;

/** What a visitor to the preview would meet. */
public enum ProjectState {
    STARTING,
    RUNNING,
    PAUSED,
    /** There is no sandbox. A visit rebuilds the live version, if there is one. */
    STOPPED
}
