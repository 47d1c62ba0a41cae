package dev.pawl.store;

import dev.pawl.domain.BuildError;
import dev.pawl.domain.ErrorCode;

/** Carries the detail of a step's failure to the build's verdict, while the workflow carries only its code. */
public final class Faults {
    /** A build and a command take their epochs from one count, and neither may remove the other's fault. */
    private static final int KEPT_EPOCHS = 1000;

    private final Database database;

    Faults(Database database) {
        this.database = database;
    }

    public void record(String projectId, long epoch, BuildError error) {
        database.update(projectId, handle -> {
            handle.execute(
                    "delete from faults where project = ? and (epoch = ? or epoch < ?)",
                    projectId,
                    epoch,
                    epoch - KEPT_EPOCHS);
            handle.execute(
                    "insert into faults select id, ?, ? from projects where id = ?",
                    epoch,
                    Json.write(error),
                    projectId);
        });
    }

    /** The recorded error if it has this code. A step that timed out recorded none. */
    public BuildError explain(String projectId, long epoch, ErrorCode code) {
        return database.read(handle -> handle.select(
                                "select error from faults where project = ? and epoch = ?", projectId, epoch)
                        .mapTo(String.class)
                        .findOne())
                .map(json -> Json.read(json, BuildError.class))
                .filter(error -> error.code() == code)
                .orElse(BuildError.of(code));
    }
}
