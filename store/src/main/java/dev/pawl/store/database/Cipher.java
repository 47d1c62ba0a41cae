package dev.pawl.store.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.crypto.tink.Aead;
import com.google.crypto.tink.subtle.AesGcmJce;
import com.google.crypto.tink.subtle.Hkdf;
import java.security.GeneralSecurityException;
import java.util.Base64;

/** Encrypts values at rest. A sealed value opens only in the context, such as the project, that it was sealed in. */
public final class Cipher {
    private static final int KEY_BYTES = 32;
    private static final String BAD_KEY =
            "The encryption key must be 32 bytes in base64. Make one with: openssl rand -base64 32";

    private final byte[] key;
    private final Aead aead;

    public Cipher(String base64Key) {
        try {
            key = Base64.getDecoder().decode(base64Key.strip());
            if (key.length != KEY_BYTES) {
                throw new GeneralSecurityException("The key has " + key.length + " bytes");
            }
            aead = new AesGcmJce(key);
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IllegalArgumentException(BAD_KEY, e);
        }
    }

    public byte[] seal(Object value, String context) {
        return sealBytes(StoredJson.MAPPER.writeValueAsBytes(value), context);
    }

    public byte[] sealBytes(byte[] plain, String context) {
        try {
            return aead.encrypt(plain, context.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Bytes that look random, and that the same encryption key gives again for the same seed. */
    public byte[] derive(String seed, int length) {
        try {
            return Hkdf.computeHkdf("HmacSha256", key, new byte[0], seed.getBytes(UTF_8), length);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    public <T> T open(byte[] sealed, String context, Class<T> type) {
        return StoredJson.MAPPER.readValue(openBytes(sealed, context), type);
    }

    public byte[] openBytes(byte[] sealed, String context) {
        try {
            return aead.decrypt(sealed, context.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(
                    "The encryption key is not the one that this database was written with.", e);
        }
    }
}
