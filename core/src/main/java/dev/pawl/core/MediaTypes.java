package dev.pawl.core;

/** Tells a file's media type from its name. */
public interface MediaTypes {
    String of(String fileName);
}
