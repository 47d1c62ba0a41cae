package dev.pawl.workflows.cleanup;

import java.util.List;

/**
 * What one sweep did, or in a dry run would do.
 *
 * @param failed how many it tried in vain, which the next run tries again
 * @param capped whether it stopped at its cap, and so may have left some
 * @param examples the first few sandboxes or projects that it acted on
 * @param resumeAt where the next run goes on, or empty for the beginning
 */
public record Swept(Sweep sweep, int count, int failed, boolean capped, List<String> examples, String resumeAt) {
    boolean isNews() {
        return count > 0 || failed > 0 || capped;
    }

    String describe() {
        return sweep + " " + count + (examples.isEmpty() ? "" : " " + examples)
                + (failed == 0 ? "" : ", " + failed + " failed") + (capped ? ", capped" : "");
    }
}
