package dev.pawl.store.data;

import dev.pawl.store.sandbox.SandboxRecord;
import java.util.Arrays;
import java.util.stream.Stream;

/** A project has two sets of saves: its preview's and its workspace's. */
public record DataOwner(String projectId, SandboxRecord.Role role) {
    public static DataOwner of(SandboxRecord sandbox) {
        return new DataOwner(sandbox.projectId(), sandbox.role());
    }

    /** The arguments of a statement that starts with the project and the role. */
    Object[] and(Object... more) {
        return Stream.concat(Stream.of(projectId, role.name()), Arrays.stream(more))
                .toArray();
    }
}
