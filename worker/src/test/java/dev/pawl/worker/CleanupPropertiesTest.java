package dev.pawl.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.workflows.cleanup.CleanupRules;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class CleanupPropertiesTest {
    @Test
    void theDefaultsAreTheDocumentedOnes() {
        CleanupProperties defaults = bind(Map.of());

        assertThat(defaults.every()).hasMinutes(10);
        assertThat(defaults.rules())
                .isEqualTo(new CleanupRules(
                        false,
                        100,
                        100_000,
                        Duration.ofMinutes(5),
                        Duration.ofDays(30),
                        Duration.ofDays(14),
                        Duration.ofDays(30)));
    }

    @Test
    void daysWithNoUnitAreRefused() {
        assertThatThrownBy(() -> bind(Map.of("pawl.cleanup.keep-paused", "30")))
                .rootCause()
                .hasMessageContaining("pawl.cleanup.keep-paused");
    }

    private static CleanupProperties bind(Map<String, String> properties) {
        return new Binder(new MapConfigurationPropertySource(properties))
                .bindOrCreate("pawl.cleanup", CleanupProperties.class);
    }
}
