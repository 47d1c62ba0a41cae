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
import dev.pawl.store.tenant.Tenants;
import dev.pawl.store.tenant.Withdrawal;
import dev.pawl.store.tenant.Withdrawals;
import dev.pawl.store.webhook.Webhooks;
import java.util.Comparator;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * Makes a restored database safe to work from. It repeats the withdrawals that came after the backup. Its sandboxes may
 * hold later versions and commands, under numbers that it will give out again, so none of them is trusted. None is
 * killed either, since the database may be a copy of one that still runs.
 */
public record RestoreRecovery(
        Database database,
        Events events,
        Builds builds,
        Commands commands,
        Projects projects,
        Tenants tenants,
        Webhooks webhooks,
        Withdrawals withdrawals) {
    /** More than any project can have used since its backup. */
    private static final long EPOCHS_TO_SKIP = 100_000_000;

    private static final String AFFECTED = """
            select id from projects where state <> 'STOPPED' or wish is not null or deleted
            union select project from sandboxes
            union\s""" + Workspaces.WITH_WORK;

    public Pairing pairing() {
        String place = database.place();
        return database.list(
                        (row, _) -> new Pairing(
                                new Pairing.Namespace(row.getString("namespace"), row.getString("namespace_name")),
                                Rows.instant(row, "paired_at"),
                                !List.of("", place).contains(row.getString("place")),
                                row.getString("challenge")),
                        "select * from deployment")
                .getFirst();
    }

    /** A text that no other database gives, not even this one's original, and that a recovery uses up. */
    public String challenge(Pairing known) {
        String challenge = known.challenge();
        if (challenge.isEmpty()) {
            database.execute("update deployment set challenge = ? where challenge = ''", Hashes.randomToken());
            challenge = pairing().challenge();
        }
        return challenge + " " + database.place();
    }

    /** For a database and a namespace that have lived through the same past. */
    public void confirm(Pairing.Namespace namespace) {
        database.execute(
                "update deployment set namespace_name = ?, place = ?, challenge = ''",
                namespace.name(),
                database.place());
    }

    /**
     * Pairs the database with a namespace, and recovers unless it is the database's first.
     *
     * @param missed the withdrawals that the database does not know of
     * @return whether it recovered. Of workers that start together, one does.
     */
    public boolean pair(Pairing known, Pairing.Namespace namespace, List<Withdrawal> missed) {
        return database.write(handle -> {
            boolean first = handle.execute(
                            "update deployment set namespace = ?, paired_at = ? where namespace = ? and paired_at = ?",
                            namespace.id(),
                            Database.now(),
                            known.namespace().id(),
                            known.since().toEpochMilli())
                    > 0;
            if (!first) {
                return false;
            }
            confirm(namespace);
            if (!known.namespace().id().equals(namespace.id())) {
                withdrawals.copyAllAgain();
            }
            missed.stream().sorted(Comparator.comparingLong(Withdrawal::madeAt)).forEach(this::repeat);
            if (known.isNew()) {
                return false;
            }
            handle.execute("update deployment set copy_id = ?", Hashes.randomToken());
            handle.execute("update projects set epoch = epoch + ?", EPOCHS_TO_SKIP);
            handle.execute("delete from spares");
            handle.select(AFFECTED).mapTo(String.class).list().forEach(id -> recover(handle, id));
            return true;
        });
    }

    /** Its subject may be newer than the backup, and so be missing. */
    private void repeat(Withdrawal withdrawal) {
        if (!withdrawals.keep(withdrawal)) {
            return;
        }
        switch (withdrawal.kind()) {
            case KEY -> tenants.revoke(withdrawal);
            case PROJECT -> projects.delete(withdrawal);
            case PREVIEW_URL -> projects.replaceUrls(withdrawal);
            case WEBHOOK -> webhooks.delete(withdrawal);
            case WEBHOOK_SECRET -> webhooks.rotate(withdrawal);
        }
    }

    private void recover(Handle handle, String id) {
        int dropped = handle.execute("delete from sandboxes where project = ?", id);
        if (dropped > 0) {
            events.notice(id, Event.Notice.SANDBOX_LOST, "Pawl was restored. The next visit rebuilds the preview.");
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
