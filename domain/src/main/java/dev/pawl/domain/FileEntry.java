package dev.pawl.domain;

/** A file's content, by hash, and its mode. */
public record FileEntry(String hash, long size, boolean executable) {}
