package dev.pawl.domain.version;

/** A file's content, by hash, and its mode. */
public record FileEntry(String hash, long size, boolean executable) {}
