package dev.pawl.store.database;

import java.util.function.Supplier;

/** Runs several calls about one project as one transaction, with no other write to it in between. */
public record Transactions(Database database) {

    public <T> T get(String projectId, Supplier<T> calls) {
        return database.write(projectId, _ -> calls.get());
    }

    public void run(String projectId, Runnable calls) {
        database.update(projectId, _ -> calls.run());
    }
}
