package dev.pawl.store.upkeep;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.store.build.Builds;
import dev.pawl.store.command.Commands;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.project.Event;
import dev.pawl.store.project.Events;
import dev.pawl.store.project.Projects;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/**
 * Makes a restored database safe to work from. Its sandboxes may hold later versions and commands, under numbers that
 * it will give out again, so none of them is trusted. None is killed either, since the database may be a copy of one
 * that still runs.
 */
public record RestoreRecovery(Database database, Events events, Builds builds, Commands commands, Projects projects) {
    /** Consent to every recovery, for a stack that owns both its database and its Temporal. */
    public static final String ALWAYS = "always";

    public static final String UNDONE =
            "A restore brings back each key that was revoked, each preview URL and webhook secret"
                    + " that was replaced, and each project and webhook that was deleted since the backup. Repeat those: the API's log has a line for each, with \"Withdrawn:\".";

    private static final int CODE_CHARS = 12;

    /** More than any project can have used since its backup. */
    private static final long EPOCHS_TO_SKIP = 100_000_000;

    private static final String AFFECTED = """
            select id from projects where state <> 'STOPPED' or wish is not null or deleted
            union select project from sandboxes
            union\s""" + Workspaces.WITH_WORK;

    /**
     * Pairs the database with a Temporal namespace, and recovers if the two have not lived through the same past.
     *
     * @param ranUnknownWork whether the namespace has run anything, since a time, that the database does not know of
     * @param consent the code that the refusal gives, or {@link #ALWAYS}. The worker may just be misconfigured, and
     *     would then drop the sandboxes of a live cluster. A code works once on a database.
     * @return whether it recovered. Of workers that start together, one does.
     */
    public boolean pairWith(String namespaceId, Predicate<Instant> ranUnknownWork, String consent) {
        String place = database.place();
        database.execute("update deployment set place = ? where place = ''", place);
        Pairing known = database.read(Pairing::read);
        if (known.namespace().equals(namespaceId)
                && known.place().equals(place)
                && !ranUnknownWork.test(known.since())) {
            return false;
        }
        if (!known.namespace().isEmpty()
                && !consent.equals(ALWAYS)
                && !consent.strip().equals(known.code(namespaceId))) {
            throw new IllegalStateException(known.advice(namespaceId));
        }
        return database.write(handle -> {
            boolean first = handle.execute(
                            "update deployment set namespace = ?, place = ?, paired_at = ? where namespace = ? and paired_at = ?",
                            namespaceId,
                            place,
                            Database.now(),
                            known.namespace(),
                            known.since().toEpochMilli())
                    > 0;
            if (!first || known.namespace().isEmpty()) {
                return false;
            }
            handle.execute("update deployment set copy_id = ?", Hashes.randomToken());
            handle.execute("update projects set epoch = epoch + ?", EPOCHS_TO_SKIP);
            handle.execute("delete from spares");
            handle.select(AFFECTED).mapTo(String.class).list().forEach(id -> recover(handle, id));
            return true;
        });
    }

    /** The id of the Temporal namespace that the database works with, which is empty until a worker has started. */
    public record Pairing(String namespace, String place, Instant since) {
        static Pairing read(Handle handle) {
            return handle.select("select namespace, place, paired_at from deployment")
                    .map((row, _) -> new Pairing(
                            row.getString("namespace"), row.getString("place"), Rows.instant(row, "paired_at")))
                    .one();
        }

        /** What the operator must do, if the namespace with this id is another. */
        public Optional<String> objectionTo(String namespaceId) {
            return namespace.isEmpty() || namespace.equals(namespaceId)
                    ? Optional.empty()
                    : Optional.of(advice(namespaceId));
        }

        private String advice(String namespaceId) {
            return (namespace.equals(namespaceId)
                            ? "This database was copied or moved, or Temporal has run work that it does not know of."
                            : "This Temporal namespace is not the one that this database worked with.")
                    + " Check the database URL and TEMPORAL_*. If the database was restored or Temporal was replaced,"
                    + " stop every other node and start a worker with --pawl.restore=" + code(namespaceId)
                    + " to drop all sandboxes. " + UNDONE;
        }

        private String code(String namespaceId) {
            return Hashes.sha256(namespace + " " + since + " " + namespaceId).substring(0, CODE_CHARS);
        }
    }

    private void recover(Handle handle, String id) {
        int dropped = handle.execute("delete from sandboxes where project = ?", id);
        if (dropped > 0) {
            events.notice(
                    id,
                    Event.Notice.SANDBOX_LOST,
                    "Pawl was restored. The next visit rebuilds the preview. If you replaced its URL lately, check that the old one is still shut.");
        }
        handle.execute("update workspaces set unsaved = null, serving = null where project = ?", id);
        builds.versionsWith(id, BuildStatus.RUNNING).forEach(version -> buildAgain(handle, id, version));
        // Even one that was only queued may have run after the backup, and a command starts at most once.
        commands.open(id)
                .forEach(command -> commands.end(
                        id,
                        command.id(),
                        BuildError.of(
                                ErrorCode.COMMAND_LOST,
                                "Pawl was restored. The command may have run, and is not run again.")));
        projects.intend(id, "sandbox = null");
    }

    private void buildAgain(Handle handle, String id, int version) {
        int queued = handle.execute("""
                update builds set status = 'QUEUED', steps = '[]', warnings = '[]', started_at = null
                where project = ? and version = ? and not cancel_requested""", id, version);
        if (queued > 0) {
            events.build(id, version, BuildStatus.QUEUED);
        } else {
            builds.fail(id, version, null);
        }
    }
}
