package dev.pawl.workflows.cleanup;

import io.temporal.activity.ActivityInterface;

@ActivityInterface
public interface CleanupSteps {
    Swept sweep(Sweep sweep, CleanupRules rules, String resumeAt);
}
