package dev.pawl.e2b.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

public final class Tokens {
    private static final SecureRandom RANDOM = new SecureRandom();

    private Tokens() {}

    public static String random() {
        byte[] bytes = new byte[20];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }

    public static String newId() {
        return "i" + random().substring(0, 20);
    }

    /** A null {@code required} admits everyone. */
    public static boolean admits(@Nullable String required, @Nullable String given) {
        return required == null
                || (given != null && MessageDigest.isEqual(required.getBytes(UTF_8), given.getBytes(UTF_8)));
    }
}
