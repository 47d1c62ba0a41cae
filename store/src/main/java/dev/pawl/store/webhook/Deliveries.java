package dev.pawl.store.webhook;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.webhook.WebhookEvent;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.Rows;
import dev.pawl.store.database.StoredJson;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.statement.StatementContext;
import org.jspecify.annotations.Nullable;

/** The queue of each endpoint, and the record of what came of it. */
public record Deliveries(Database database) {
    public static final Duration KEPT_FOR = Duration.ofDays(14);

    /** A delivery that is this late is signalled again, in case its workflow was terminated. */
    private static final long OVERDUE_MILLIS = Duration.ofMinutes(5).toMillis();

    /** Returns its id. Ids sort by age. */
    public String add(String webhook, WebhookEvent event, WebhookPayload.Data data) {
        long now = Database.now();
        String id = "msg_%012x%s".formatted(now, Hashes.randomToken().substring(12));
        String payload = StoredJson.write(new WebhookPayload(event.type(), Instant.ofEpochMilli(now), data));
        database.execute(
                "insert into deliveries (webhook, id, event, payload, created_at, due_at) values (?, ?, ?, ?, ?, ?)",
                webhook,
                id,
                event,
                payload,
                now,
                now);
        return id;
    }

    public Optional<Delivery> get(String webhook, String id) {
        return select("webhook = ? and id = ?", webhook, id).stream().findFirst();
    }

    /** A page, newest first. */
    public List<Delivery> before(String webhook, @Nullable String id, int limit) {
        return id == null
                ? select("webhook = ? order by id desc limit ?", webhook, limit)
                : select("webhook = ? and id < ? order by id desc limit ?", webhook, id, limit);
    }

    /** The pending ones, in the order in which they fall due. */
    public List<Delivery> next(String webhook, int limit) {
        return select("webhook = ? and status = 'PENDING' order by due_at limit ?", webhook, limit);
    }

    public boolean anyPending() {
        return !select("status = 'PENDING' limit 1").isEmpty();
    }

    /** Does nothing if the delivery has moved on since it was read. */
    public void record(String webhook, Delivery attempted, Delivery.Outcome outcome) {
        long dueAt =
                Objects.requireNonNullElse(outcome.retryAt(), attempted.dueAt()).toEpochMilli();
        database.execute(
                """
                update deliveries set status = ?, attempts = attempts + 1, response_status = ?, error = ?,
                  attempted_at = ?, due_at = ?, signal_at = ?
                where webhook = ? and id = ? and attempts = ? and status = 'PENDING'""",
                outcome.status(),
                outcome.responseStatus(),
                outcome.error(),
                Database.now(),
                dueAt,
                dueAt + OVERDUE_MILLIS,
                webhook,
                attempted.id(),
                attempted.attempts());
    }

    /** Makes an attempt due now, whatever came of the earlier ones. */
    public void resend(String webhook, String id) {
        database.execute(
                "update deliveries set status = 'PENDING', due_at = ?, signal_at = 0 where webhook = ? and id = ?",
                Database.now(),
                webhook,
                id);
    }

    /** By endpoint, the deliveries that its workflow may not know of. New ones come first. */
    public Map<String, List<String>> unsignalled(int limit) {
        return database.read(handle -> handle.select("""
                        select webhook, id from deliveries where status = 'PENDING' and signal_at <= ?
                        order by signal_at limit ?""", Database.now(), limit)
                .map((row, context) -> Map.entry(row.getString("webhook"), row.getString("id")))
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList()))));
    }

    public void markSignalled(String webhook, List<String> ids) {
        database.write(handle -> handle.createUpdate(
                        "update deliveries set signal_at = :at where webhook = :webhook and id in (<ids>)")
                .bind("at", Database.now() + OVERDUE_MILLIS)
                .bind("webhook", webhook)
                .bindList("ids", ids)
                .execute());
    }

    private List<Delivery> select(String condition, Object... arguments) {
        return database.list(Deliveries::map, "select * from deliveries where " + condition, arguments);
    }

    private static Delivery map(ResultSet row, StatementContext context) throws SQLException {
        return new Delivery(
                row.getString("id"),
                WebhookEvent.valueOf(row.getString("event")),
                row.getString("payload"),
                Delivery.Status.valueOf(row.getString("status")),
                row.getInt("attempts"),
                Rows.integer(row, "response_status"),
                row.getString("error"),
                Rows.instant(row, "created_at"),
                Rows.optionalInstant(row, "attempted_at"),
                Rows.instant(row, "due_at"));
    }
}
