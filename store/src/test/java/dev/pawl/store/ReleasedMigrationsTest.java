package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A database that has run a migration refuses to open once that file differs, even by a comment. */
class ReleasedMigrationsTest {
    private static final String ADVICE =
            "%s was released in %s, and users' databases have run it. Put it back as it was, and add a new migration.";

    @ParameterizedTest(name = "{1}")
    @CsvSource("0.1.0, V1__schema.sql, a62bb29f1ef6124c493edbd7ade7dae3ab21471ecf79fb20d4ddca3794066d39")
    void aReleasedMigrationNeverChanges(String release, String file, String sha256)
            throws IOException, NoSuchAlgorithmException {
        try (InputStream migration = getClass().getResourceAsStream("/dev/pawl/store/migrations/" + file)) {
            assertThat(migration).withFailMessage(ADVICE, file, release).isNotNull();
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(migration.readAllBytes());
            assertThat(HexFormat.of().formatHex(digest))
                    .withFailMessage(ADVICE, file, release)
                    .isEqualTo(sha256);
        }
    }
}
