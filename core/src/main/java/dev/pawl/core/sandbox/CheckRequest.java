package dev.pawl.core.sandbox;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the sidecar is to look at. Its observation.ts has the same shape, and says what each field means.
 *
 * @param changedFiles what was written or deleted under a running server; empty after a restart
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record CheckRequest(
        long epoch,
        List<String> checkPaths,
        List<String> changedFiles,
        List<Route> routes,
        long routesMs,
        @Nullable String loadingScreen,
        @Nullable String compiled,
        long limitMs) {
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Route(
            String name, @Nullable String pattern, @Nullable String path, boolean inPage) {}
}
