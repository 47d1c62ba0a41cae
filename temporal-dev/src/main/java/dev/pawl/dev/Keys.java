package dev.pawl.dev;

import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;

/** The secrets of one home, made at its first start. */
record Keys(String apiKey, String encryptionKey, String e2bApiKey) {
    private static final SecureRandom RANDOM = new SecureRandom();

    static Keys generate() {
        return new Keys(
                "pawl_" + HexFormat.of().formatHex(random(24)),
                Base64.getEncoder().encodeToString(random(32)),
                "e2b_" + HexFormat.of().formatHex(random(20)));
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    @Override
    public String toString() {
        return "Keys";
    }
}
