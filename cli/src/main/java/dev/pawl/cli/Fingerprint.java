package dev.pawl.cli;

import okio.ByteString;

/** All that tells two states of a file apart. */
record Fingerprint(String sha256, boolean executable) {
    static String sha256(byte[] content) {
        return ByteString.of(content).sha256().hex();
    }
}
