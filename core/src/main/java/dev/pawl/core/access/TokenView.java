package dev.pawl.core.access;

import java.time.Instant;

/** A token, and the path of the project's events with the token in its query. */
public record TokenView(String token, Instant expiresAt, String eventsUrl) {
    @Override
    public String toString() {
        return "TokenView[" + expiresAt + "]";
    }
}
