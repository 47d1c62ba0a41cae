package dev.pawl.api.gateway;

import dev.pawl.core.project.VisitorErrorService;
import dev.pawl.domain.project.Project;
import java.util.Optional;

/** What a URL leads to: a project's preview, or one of its services. Its calls block on the store. */
interface Site {
    String projectId();

    /** Empty once the URL no longer leads here. */
    Optional<Route> route();

    /** The project, with the state, wish and error of the sandbox that this is in. Empty once it is deleted. */
    Optional<Project> read();

    void recordVisit();

    /** Only the preview's own pages are the app's, so a service's errors are dropped. */
    default void recordError(String origin, VisitorErrorService.Report report) {}

    /** A visitor's wish, which gives way to any that is pending. */
    void wake();
}
