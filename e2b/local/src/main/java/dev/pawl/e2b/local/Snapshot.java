package dev.pawl.e2b.local;

import java.time.Instant;
import java.util.Map;

/**
 * One saved disk. Snapshots that were given the same name share a template.
 *
 * @param id names its folder
 * @param name empty if it has none
 */
public record Snapshot(
        String id,
        String templateId,
        String name,
        String tag,
        String sandboxId,
        Instant createdAt,
        Map<String, String> envVars) {
    public static final String TEAM = "local/";

    /** What clients call it. */
    public String reference() {
        return (name.isEmpty() ? templateId : TEAM + name) + ":" + tag;
    }

    /** Whether an id or a name, with or without team and tag, means this snapshot's template. */
    public boolean inTemplate(String reference) {
        String wanted = nameOf(reference);
        return templateId.equals(wanted) || (!name.isEmpty() && name.equals(wanted));
    }

    static String nameOf(String reference) {
        return reference.replaceFirst("^" + TEAM, "").replaceFirst(":.*", "");
    }

    static String tagOf(String reference) {
        return reference.contains(":") ? reference.substring(reference.indexOf(':') + 1) : "default";
    }
}
