package dev.pawl.cli.folder;

import okio.ByteString;

/** All that tells two states of a file apart. */
public record FileFingerprint(String sha256, boolean executable) {
    public static String sha256(byte[] content) {
        return ByteString.of(content).sha256().hex();
    }
}
