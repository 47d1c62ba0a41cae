package dev.pawl.activities.check;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the sidecar saw in one check. Its observation.ts has the same shape, and says what each field means. */
record Observation(List<Page> pages, @Nullable Integer exitCode, boolean servesPages, String log) {

    record Page(
            String path,
            Ending ending,
            int status,
            @Nullable String body,
            List<Thrown> exceptions,
            List<FailedRequest> failedRequests,
            List<String> consoleErrors,
            @Nullable String overlay,
            List<String> pending,
            String log) {}

    enum Ending {
        RENDERED,
        BLANK,
        NOT_HTML,
        LEFT_ORIGIN,
        FAILED,
        TIMED_OUT,
        FROZEN,
        RELOADING
    }

    record Thrown(
            String message,
            Kind kind,
            boolean foreign,
            boolean refusal,
            @Nullable Source source,
            String stack) {
        enum Kind {
            THROWN,
            REJECTED,
            CAUGHT_BY_BOUNDARY
        }
    }

    record FailedRequest(
            String url,
            boolean external,
            boolean essential,
            boolean imported,
            String type,
            int status,
            String reason,
            @Nullable String body,
            @Nullable Source source) {

        boolean isScript() {
            return type.equals("Script");
        }

        boolean isData() {
            return type.equals("Fetch") || type.equals("XHR");
        }

        /** The URL without its query, which can hold a key and never helps to find the fault. */
        String place() {
            return url.split("[?#]", 2)[0];
        }
    }

    record Source(String file, @Nullable Integer line) {}
}
