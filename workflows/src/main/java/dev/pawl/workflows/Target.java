package dev.pawl.workflows;

import dev.pawl.domain.project.ProjectRef;

/**
 * A version, the sandbox to bring it to, and why.
 *
 * @param sandbox the key of the sandbox's record; empty before one is chosen
 * @param epoch the sandbox and the store refuse work from an older one
 * @param build the build that the work is reported in, or 0
 */
public record Target(ProjectRef project, int version, String sandbox, long epoch, Purpose purpose, int build) {

    public enum Purpose {
        TRIAL,
        ROLLBACK,
        WAKE,
        RESTART,
        UPKEEP,
        WORKSPACE
    }

    public String projectId() {
        return project.id();
    }

    public boolean hasSandbox() {
        return !sandbox.isEmpty();
    }

    public Target in(String otherSandbox) {
        return new Target(project, version, otherSandbox, epoch, purpose, build);
    }
}
