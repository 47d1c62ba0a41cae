package dev.pawl.cli.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateChecksTest {
    @ParameterizedTest
    @ValueSource(strings = {"v20.19.0", "v22.12.0", "v24.1.0"})
    void acceptsANodeThatRunsVite(String version) {
        assertThat(TemplateChecks.nodeVersion(version)).isEqualTo(version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"v18.20.0", "v20.9.0", "v21.7.3", "v22.11.0", "not node"})
    void namesAnyOther(String version) {
        assertThatThrownBy(() -> TemplateChecks.nodeVersion(version))
                .isInstanceOf(Finding.class)
                .hasMessageContaining(version);
    }

    @ParameterizedTest
    @ValueSource(strings = {"docs/e2b.md", "e2b/template/e2b.Dockerfile"})
    void theBuildCommandIsTheSameEverywhere(String file) {
        assertThat(Path.of(System.getProperty("pawl.root"), file))
                .content(UTF_8)
                .contains(TemplateChecks.BUILD_COMMAND);
    }
}
