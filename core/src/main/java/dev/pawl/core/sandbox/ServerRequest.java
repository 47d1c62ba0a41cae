package dev.pawl.core.sandbox;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** Which server the sidecar is to wait for. Its dev-server.ts has the same shape, and says what each field means. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ServerRequest(
        int port,
        boolean portIsFixed,
        @Nullable String frontEnd,
        boolean hasPage,
        String base,
        String lastWords,
        boolean patient,
        long limitMs) {}
