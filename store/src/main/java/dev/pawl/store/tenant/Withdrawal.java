package dev.pawl.store.tenant;

/**
 * An act that a restore of the database must not undo. It holds no secret.
 *
 * @param subject the id of the key, project or webhook
 * @param madeAt in epoch milliseconds. It orders the acts on one subject.
 */
public record Withdrawal(String id, Kind kind, String subject, long madeAt) {
    public enum Kind {
        KEY,
        PROJECT,
        PREVIEW_URL,
        WEBHOOK,
        WEBHOOK_SECRET
    }
}
