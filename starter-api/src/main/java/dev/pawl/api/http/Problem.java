package dev.pawl.api.http;

/** An RFC 9457 problem, with a stable {@code code}. */
public record Problem(String title, int status, String code, String detail) {}
