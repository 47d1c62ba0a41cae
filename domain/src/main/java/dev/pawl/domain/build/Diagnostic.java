package dev.pawl.domain.build;

/** A type error or an undefined name. It fails no build, since the app may run in spite of it. */
public record Diagnostic(String file, int line, String message) {}
