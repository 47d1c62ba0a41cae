package dev.pawl.workflows.preview;

import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.workflows.Target;
import io.temporal.activity.ActivityInterface;
import org.jspecify.annotations.Nullable;

/** Short calls to the store, run as local activities. */
@ActivityInterface
public interface ProjectLedger {
    ProjectWork nextWork(ProjectRef project);

    void fulfilWish(ProjectWork work);

    boolean shouldCancel(ProjectWork build);

    /** False if the build was cancelled or superseded before it began. */
    boolean beginBuild(ProjectWork build);

    /** Fails if the files and settings could not run in any sandbox. */
    void inspectFiles(Target trial);

    boolean isLive(Target trial);

    /** Whether the trial failed only on pages that the live version may have broken too. */
    boolean hasSuspects(Target trial);

    /**
     * Ends a build that did not become live, and gives its status. No code means that it was cancelled. One that failed
     * only on pages that live has broken too is queued again.
     */
    BuildStatus failBuild(ProjectWork build, @Nullable ErrorCode code);

    /** Reports that the live version could not be brought back. */
    void reportOutage(Target live, ErrorCode code);

    void purgeProject(ProjectRef project);

    /** Ends each open build with an error, and drops the wish, since the project's workflow cannot go on. */
    void failOpenWork(ProjectRef project);
}
