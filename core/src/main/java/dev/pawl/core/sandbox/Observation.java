package dev.pawl.core.sandbox;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the sidecar saw in one check. Its observation.ts has the same shape, and says what each field means. */
public record Observation(List<Page> pages, @Nullable Integer exitCode, String log) {

    public record Page(
            String path,
            @Nullable String route,
            boolean linked,
            Ending ending,
            int status,
            @Nullable String body,
            @Nullable Look look,
            List<Thrown> exceptions,
            List<FailedRequest> failedRequests,
            List<String> consoleErrors,
            @Nullable String overlay,
            List<String> pending,
            String log) {}

    public record Look(
            int textLength, int styleRules, @Nullable String idleClass) {}

    public enum Ending {
        RENDERED,
        BLANK,
        NOT_HTML,
        LEFT_ORIGIN,
        FAILED,
        TIMED_OUT,
        FROZEN,
        RELOADING
    }

    public record Thrown(
            String message,
            Kind kind,
            boolean foreign,
            boolean refusal,
            @Nullable Source source,
            String stack) {
        public enum Kind {
            THROWN,
            REJECTED,
            CAUGHT_BY_BOUNDARY
        }
    }

    public record FailedRequest(
            String url,
            String method,
            boolean external,
            boolean essential,
            boolean imported,
            String type,
            int status,
            String reason,
            @Nullable String body,
            @Nullable Source source) {

        public boolean isScript() {
            return type.equals("Script");
        }

        public boolean isData() {
            return type.equals("Fetch") || type.equals("XHR");
        }

        /** The URL without its query, which can hold a key and never helps to find the fault. */
        public String place() {
            return url.split("[?#]", 2)[0];
        }
    }

    public record Source(String file, @Nullable Integer line) {}
}
