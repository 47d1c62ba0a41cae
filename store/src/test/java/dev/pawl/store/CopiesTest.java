package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.store.tenant.Withdrawal;
import dev.pawl.store.upkeep.Pairing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopiesTest {
    private static final String KEY = Base64.getEncoder().encodeToString(new byte[32]);

    private static final Pairing.Namespace FIRST = new Pairing.Namespace("1", "first");
    private static final Pairing.Namespace SECOND = new Pairing.Namespace("2", "second");

    @TempDir
    Path folder;

    @Test
    void aCopyBesideACopyOfItsTemporalIsNoticedAndTakesAnotherId() throws IOException {
        String challenge;
        try (Store original = open("original.db")) {
            assertThat(pair(original, FIRST, List.of())).isFalse();
            assertThat(original.recovery().pairing().fits(FIRST)).isTrue();
            assertThat(original.deployment().copyId()).isEmpty();
            challenge = challenge(original);
        }
        Files.copy(folder.resolve("original.db"), folder.resolve("copy.db"));

        try (Store copy = open("copy.db")) {
            assertThat(copy.recovery().pairing().fits(FIRST)).isFalse();
            assertThat(challenge(copy)).isNotEqualTo(challenge);
            assertThat(pair(copy, FIRST, List.of())).isTrue();
            assertThat(copy.deployment().copyId()).isNotEmpty();
            assertThat(copy.recovery().pairing().fits(FIRST)).isTrue();
        }
    }

    /** A snapshot of a server has the same names and numbers as its original. */
    @Test
    void theChallengeOfACopyDoesNotFitAnOriginalThatSeemsToBeInTheSamePlace() throws IOException {
        open("pawl.db").close();
        Files.copy(folder.resolve("pawl.db"), folder.resolve("original.db"));
        String challenge;
        try (Store copy = open("pawl.db")) {
            challenge = challenge(copy);
            assertThat(challenge(copy)).isEqualTo(challenge);
            pair(copy, FIRST, List.of());
            assertThat(challenge(copy)).as("it is spent").isNotEqualTo(challenge);
        }
        Files.move(folder.resolve("original.db"), folder.resolve("pawl.db"), StandardCopyOption.REPLACE_EXISTING);
        try (Store original = open("pawl.db")) {
            assertThat(challenge(original)).isNotEqualTo(challenge);
        }
    }

    @Test
    void aKeyThatWasConfiguredAndRevokedAfterTheBackupStaysRevoked() throws IOException {
        try (Store original = open("original.db")) {
            pair(original, FIRST, List.of());
        }
        Files.copy(folder.resolve("original.db"), folder.resolve("copy.db"));
        try (Store original = open("original.db");
                Store copy = open("copy.db")) {
            original.tenants().addKey("default", "leaked");
            original.tenants()
                    .revoke(original.tenants()
                            .authenticate("leaked")
                            .orElseThrow()
                            .id());

            pair(copy, SECOND, original.withdrawals().uncopied(10));
            copy.tenants().addKey("default", "leaked");

            assertThat(copy.tenants().authenticate("leaked")).isEmpty();
        }
    }

    private Store open(String file) {
        return Store.open("jdbc:sqlite:" + folder.resolve(file), KEY);
    }

    private static boolean pair(Store store, Pairing.Namespace namespace, List<Withdrawal> missed) {
        return store.recovery().pair(store.recovery().pairing(), namespace, missed);
    }

    private static String challenge(Store store) {
        return store.recovery().challenge(store.recovery().pairing());
    }
}
