package dev.pawl.store.webhook;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Limits;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.database.Cipher;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.tenant.Withdrawal;
import dev.pawl.store.tenant.Withdrawals;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;

/** Each tenant's endpoints. URLs and secrets are encrypted. */
public record Webhooks(Database database, Cipher cipher, Withdrawals withdrawals) {
    private static final int PER_TENANT = 10;
    private static final int SECRET_BYTES = 32;
    private static final Duration ROTATION_OVERLAP = Duration.ofHours(24);

    public Webhook create(String tenant, Webhook.Settings settings) {
        String id = "wh_" + Hashes.randomToken();
        return inTurn(tenant, handle -> {
            Limits.check(list(tenant).size() + 1L, PER_TENANT, "The number of webhooks");
            handle.execute(
                    "insert into webhooks values (?, ?, ?, ?, ?, ?, ?, ?)",
                    id,
                    tenant,
                    cipher.seal(settings.url(), id),
                    StoredJson.write(settings.events()),
                    settings.description(),
                    settings.enabled(),
                    cipher.seal(new Webhook.Secrets(secretOf(Hashes.randomToken()), null, Instant.EPOCH), id),
                    Database.now());
            return byId(id).orElseThrow();
        });
    }

    /** Oldest first. */
    public List<Webhook> list(String tenant) {
        return select("tenant = ? order by created_at, id", tenant);
    }

    public Optional<Webhook> get(String tenant, String id) {
        return list(tenant).stream().filter(webhook -> webhook.id().equals(id)).findFirst();
    }

    public Optional<Webhook> byId(String id) {
        return select("id = ?", id).stream().findFirst();
    }

    /** Disabling an endpoint ends the deliveries that wait for it. */
    public Optional<Webhook> change(String tenant, String id, UnaryOperator<Webhook.Settings> edit) {
        return inTurn(
                tenant,
                handle -> get(tenant, id).flatMap(before -> {
                    Webhook.Settings after = edit.apply(before.settings());
                    handle.execute(
                            "update webhooks set url = ?, events = ?, description = ?, enabled = ? where id = ?",
                            cipher.seal(after.url(), id),
                            StoredJson.write(after.events()),
                            after.description(),
                            after.enabled(),
                            id);
                    if (!after.enabled()) {
                        handle.execute("""
                        update deliveries set status = 'FAILED', error = 'The webhook was disabled.'
                        where webhook = ? and status = 'PENDING'""", id);
                    }
                    return byId(id);
                }));
    }

    public void disable(Webhook webhook) {
        change(webhook.tenant(), webhook.id(), Webhook.Settings::disabled);
    }

    public Optional<Webhook> rotate(String tenant, String id) {
        return inTurn(
                tenant,
                _ -> get(tenant, id).flatMap(_ -> {
                    rotate(withdrawals.add(Withdrawal.Kind.WEBHOOK_SECRET, id));
                    return byId(id);
                }));
    }

    /** The secret follows from the withdrawal, so a restore that repeats it keeps the one that the receiver has by now. */
    public void rotate(Withdrawal withdrawal) {
        byId(withdrawal.subject()).ifPresent(before -> {
            Webhook.Secrets secrets = new Webhook.Secrets(
                    secretOf(withdrawal.id()),
                    before.secrets().current(),
                    Instant.ofEpochMilli(withdrawal.madeAt()).plus(ROTATION_OVERLAP));
            database.execute(
                    "update webhooks set secrets = ? where id = ?", cipher.seal(secrets, before.id()), before.id());
        });
    }

    /** Removes the endpoint if it is there, and its deliveries. */
    public void delete(String id) {
        database.write(_ -> {
            delete(withdrawals.add(Withdrawal.Kind.WEBHOOK, id));
            return true;
        });
    }

    public void delete(Withdrawal withdrawal) {
        database.execute("delete from webhooks where id = ?", withdrawal.subject());
        database.execute("delete from deliveries where webhook = ?", withdrawal.subject());
    }

    /** Changes to one tenant's endpoints take turns. */
    private <T> T inTurn(String tenant, Function<Handle, T> transaction) {
        return database.write(handle -> {
            handle.execute("update tenants set created_at = created_at where name = ?", tenant);
            return transaction.apply(handle);
        });
    }

    private String secretOf(String seed) {
        return "whsec_" + Base64.getEncoder().encodeToString(cipher.derive("secret " + seed, SECRET_BYTES));
    }

    private List<Webhook> select(String condition, Object... arguments) {
        return database.list(this::map, "select * from webhooks where " + condition, arguments);
    }

    private Webhook map(ResultSet row, StatementContext context) throws SQLException {
        String id = row.getString("id");
        return new Webhook(
                id,
                row.getString("tenant"),
                new Webhook.Settings(
                        cipher.open(row.getBytes("url"), id, String.class),
                        StoredJson.readList(row.getString("events"), WebhookEvent.class),
                        row.getString("description"),
                        row.getBoolean("enabled")),
                cipher.open(row.getBytes("secrets"), id, Webhook.Secrets.class),
                Rows.instant(row, "created_at"));
    }
}
