package dev.pawl.store.build;

import dev.pawl.domain.build.Diagnostic;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.StoredJson;
import java.util.List;
import java.util.Optional;

/** The type errors and undefined names of versions that passed. */
public record BuildDiagnostics(Database database) {
    public enum Status {
        RUNNING,
        DONE,
        /** The version never ran, or its sandbox moved on first. */
        SKIPPED
    }

    public record Outcome(Status status, List<Diagnostic> diagnostics) {}

    public Optional<Outcome> get(String projectId, int version) {
        return database.find(
                        String.class,
                        "select diagnostics from builds where project = ? and version = ? and diagnostics is not null",
                        projectId,
                        version)
                .map(json -> StoredJson.read(json, Outcome.class));
    }

    public void keep(String projectId, int version, Outcome outcome) {
        database.update(projectId, handle -> {
            if (!isDone(projectId, version)) {
                handle.execute(
                        "update builds set diagnostics = ? where project = ? and version = ?",
                        StoredJson.write(outcome),
                        projectId,
                        version);
            }
        });
    }

    public boolean isDone(String projectId, int version) {
        return get(projectId, version)
                .filter(outcome -> outcome.status == Status.DONE)
                .isPresent();
    }
}
