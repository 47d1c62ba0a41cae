package dev.pawl.domain.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.SandboxLayout;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class SettingsRulesTest {
    private static Settings env(Map<String, String> env) {
        return new Settings(env, null, null, null, List.of(), null);
    }

    private static Settings port(int port) {
        return new Settings(Map.of(), null, null, port, List.of(), null);
    }

    private static Settings checkPaths(String... paths) {
        return new Settings(Map.of(), null, null, null, List.of(paths), null);
    }

    static Stream<Settings> good() {
        return Stream.of(
                Settings.DEFAULTS,
                env(Map.of("_A1", "line\n'two' $(é)", "EMPTY", "")),
                port(1024),
                port(65535),
                checkPaths("/", "/café?a=b#c"),
                new Settings(Map.of(), "", "node .", null, List.of(), "team/pawl:v1"));
    }

    static Stream<Arguments> bad() {
        return Stream.of(
                Arguments.of(env(Map.of("1A", "secret")), "1A"),
                Arguments.of(env(Map.of("A=B", "secret")), "A=B"),
                Arguments.of(env(Map.of("A", "secret\0")), "env.A has a NUL"),
                Arguments.of(env(Map.of("A", "secret".repeat(6000))), "The length of env.A"),
                Arguments.of(
                        env(IntStream.range(0, 501).boxed().collect(Collectors.toMap(i -> "A" + i, i -> ""))),
                        "the limit is 500"),
                Arguments.of(port(1023), "from 1024"),
                Arguments.of(port(65536), "to 65535"),
                Arguments.of(port(SandboxLayout.FRONT_PORT), "sidecar"),
                Arguments.of(port(SandboxLayout.CONTROL_PORT), "sidecar"),
                Arguments.of(checkPaths("about"), "checkPaths"),
                Arguments.of(checkPaths("//other.test"), "checkPaths"),
                Arguments.of(checkPaths("/\\other.test"), "checkPaths"),
                Arguments.of(checkPaths("/\t/other.test"), "checkPaths"),
                Arguments.of(new Settings(Map.of(), null, " ", null, List.of(), null), "startCommand is empty"),
                Arguments.of(new Settings(Map.of(), null, null, null, List.of(), "a b"), "template"));
    }

    @ParameterizedTest
    @MethodSource("good")
    void acceptsGoodSettingsUnchanged(Settings settings) {
        assertThat(SettingsRules.check(settings)).isEqualTo(settings);
    }

    @ParameterizedTest
    @MethodSource("bad")
    void namesWhatIsWrongAndQuotesNoValue(Settings settings, String cause) {
        assertThatThrownBy(() -> SettingsRules.check(settings))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("secret");
        assertThat(settings.toString()).doesNotContain("secret");
    }
}
