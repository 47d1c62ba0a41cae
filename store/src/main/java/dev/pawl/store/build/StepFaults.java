package dev.pawl.store.build;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.StoredJson;

/** Carries the detail of a step's failure to the build's verdict, while the workflow carries only its code. */
public record StepFaults(Database database) {
    /** A build and a command take their epochs from one count, and neither may remove the other's fault. */
    private static final int KEPT_EPOCHS = 1000;

    /** One is kept for each code, so that a stalled worker's late failure cannot hide the one that counts. */
    public void record(String projectId, long epoch, BuildError error) {
        database.update(projectId, handle -> {
            handle.execute(
                    "delete from faults where project = ? and (epoch = ? and code = ? or epoch < ?)",
                    projectId,
                    epoch,
                    error.code(),
                    epoch - KEPT_EPOCHS);
            handle.execute(
                    "insert into faults select id, ?, ?, ? from projects where id = ?",
                    epoch,
                    error.code(),
                    StoredJson.write(error),
                    projectId);
        });
    }

    /** The recorded error with this code. A step that timed out recorded none. */
    public BuildError explain(String projectId, long epoch, ErrorCode code) {
        return database.find(
                        String.class,
                        "select error from faults where project = ? and epoch = ? and code = ?",
                        projectId,
                        epoch,
                        code)
                .map(json -> StoredJson.read(json, BuildError.class))
                .orElse(BuildError.of(code));
    }
}
