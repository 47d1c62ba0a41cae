package dev.pawl.api.http;

import org.springframework.http.HttpStatus;

/** A refusal that only has meaning in HTTP. */
public final class HttpRefusal extends RuntimeException {
    private final HttpStatus status;

    public HttpRefusal(HttpStatus status, String message) {
        super(message);
        this.status = status;
    }

    HttpStatus status() {
        return status;
    }
}
