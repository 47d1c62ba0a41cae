package dev.pawl.api.http;

import dev.pawl.domain.Refusal;
import java.time.Duration;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;

/** How long the caller will wait for a result: RFC 7240's {@code Prefer: wait=N}. */
public record Prefer(Duration limit) {
    private static final int MAX_SECONDS = 1800;
    private static final Pattern WAIT = Pattern.compile("(?i)(?:^|,)\\s*wait\\b([^,;]*)");
    private static final Pattern SECONDS = Pattern.compile("=\\s*\"?([0-9]{1,18})\"?");

    public static Prefer parse(@Nullable String header) {
        return parse(header, Duration.ZERO);
    }

    public static Prefer parse(@Nullable String header, Duration otherwise) {
        Matcher wait = WAIT.matcher(Objects.requireNonNullElse(header, ""));
        if (!wait.find()) {
            return new Prefer(otherwise);
        }
        if (wait.group(1).isBlank()) {
            return new Prefer(Duration.ofSeconds(MAX_SECONDS));
        }
        Matcher seconds = SECONDS.matcher(wait.group(1).strip());
        if (!seconds.matches()) {
            throw Refusal.invalid("Prefer: wait takes whole seconds, as in wait=60.");
        }
        return new Prefer(Duration.ofSeconds(Math.min(Long.parseLong(seconds.group(1)), MAX_SECONDS)));
    }

    /** 200 if the caller waited and the work is done, else 202. */
    public ResponseEntity.BodyBuilder status(boolean done) {
        return ResponseEntity.status(done && !limit.isZero() ? HttpStatus.OK : HttpStatus.ACCEPTED);
    }
}
