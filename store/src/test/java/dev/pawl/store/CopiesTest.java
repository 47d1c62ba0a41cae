package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.store.upkeep.RestoreRecovery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopiesTest {
    private static final String KEY = Base64.getEncoder().encodeToString(new byte[32]);

    @Test
    void aCopyBesideACopyOfItsTemporalIsNoticedAndTakesAnotherId(@TempDir Path folder) throws IOException {
        try (Store original = Store.open("jdbc:sqlite:" + folder.resolve("original.db"), KEY)) {
            assertThat(original.recovery().pairWith("namespace", _ -> false, ""))
                    .isFalse();
            assertThat(original.recovery().pairWith("namespace", _ -> false, ""))
                    .isFalse();
            assertThat(original.deployment().copyId()).isEmpty();
        }
        Files.copy(folder.resolve("original.db"), folder.resolve("copy.db"));

        try (Store copy = Store.open("jdbc:sqlite:" + folder.resolve("copy.db"), KEY)) {
            assertThatThrownBy(() -> copy.recovery().pairWith("namespace", _ -> false, ""))
                    .hasMessageContaining("was copied");
            assertThat(copy.recovery().pairWith("namespace", _ -> false, RestoreRecovery.ALWAYS))
                    .isTrue();
            assertThat(copy.deployment().copyId()).isNotEmpty();
            assertThat(copy.recovery().pairWith("namespace", _ -> false, "")).isFalse();
        }
    }
}
