package dev.pawl.activities.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.build.Dependencies;
import dev.pawl.domain.project.Settings;
import dev.pawl.domain.version.SourceFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DependencyRulesTest {
    private static final String MANIFEST =
            "{\"name\": \"shop\", \"scripts\": {\"dev\": \"vite\"}, \"dependencies\": {\"a\": \"^1.0.0\", \"b\": \"^2.0.0\"}}";
    private static final String LOCK =
            "{\"name\": \"shop\", \"lockfileVersion\": 3, \"packages\": {\"\": {\"name\": \"shop\"}, \"node_modules/a\": {\"version\": \"1.0.0\"}, \"node_modules/b\": {\"version\": \"2.0.0\"}}}";

    @Test
    void theKeyLeavesOutTheAppsNameScriptsAndLayout() {
        String other =
                "\uFEFF{\r\n\"dependencies\": {\"b\": \"^2.0.0\", \"a\": \"^1.0.0\"}, \"name\": \"blog\", \"scripts\": {\"postinstall\": \"x\"}}";

        Dependencies one =
                of(Map.of("package.json", MANIFEST, "package-lock.json", LOCK)).orElseThrow();
        Dependencies two = of(Map.of("package.json", other, "package-lock.json", LOCK.replace("shop", "blog")))
                .orElseThrow();

        assertThat(two).isEqualTo(one);
        assertThat(one.files().toString()).doesNotContain("shop", "vite");
    }

    @Test
    void theKeyCoversAllThatDecidesTheTree() {
        Map<String, String> files = Map.of("package.json", MANIFEST);

        assertThat(Stream.of(
                                of(files),
                                of(Map.of("package.json", MANIFEST.replace("^2", "^3"))),
                                of(Map.of("package.json", MANIFEST, "package-lock.json", LOCK)),
                                of(Map.of(
                                        "package.json", MANIFEST, "package-lock.json", LOCK.replace("2.0.0", "2.0.1"))),
                                of(Map.of("package.json", MANIFEST, ".npmrc", "legacy-peer-deps=true")),
                                of(Map.of(
                                        "package.json",
                                        MANIFEST.replace("\"name\"", "\"packageManager\": \"pnpm@10.0.0\", \"name\""))),
                                of(Map.of(
                                        "package.json",
                                        MANIFEST.replace("\"name\"", "\"overrides\": {\"c\": \"1\"}, \"name\""))),
                                DependencyRules.of(
                                        new FilesInMemory(files), Settings.DEFAULTS, "other", Optional.empty()))
                        .map(dependencies -> dependencies.orElseThrow().key()))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "file:../lib",
                "./lib",
                "workspace:*",
                "link:lib",
                "owner/repo",
                "https://user:pass@host.invalid/b.tgz"
            })
    void aPackageFromOutsideARegistryMeansAPlainInstall(String specifier) {
        assertThat(of(Map.of("package.json", MANIFEST.replace("^2.0.0", specifier))))
                .isEmpty();
    }

    @Test
    void credentialsNeverEnterASpare() {
        Settings token = new Settings(Map.of("NPM_TOKEN", "secret"), null, null, null, List.of(), null);

        assertThat(of(Map.of("package.json", MANIFEST, ".npmrc", "//host.invalid/:_authToken=secret")))
                .isEmpty();
        assertThat(of(Map.of(
                        "package.json",
                        MANIFEST,
                        "package-lock.json",
                        LOCK.replace(
                                "\"version\": \"2",
                                "\"resolved\": \"https://u:p@host.invalid/b.tgz\", \"version\": \"2"))))
                .isEmpty();
        assertThat(DependencyRules.of(
                        new FilesInMemory(Map.of("package.json", MANIFEST)), token, "pawl", Optional.empty()))
                .isEmpty();
    }

    private static Optional<Dependencies> of(Map<String, String> contents) {
        SourceFiles files = new FilesInMemory(contents);
        return DependencyRules.of(files, Settings.DEFAULTS, "pawl", files.read("package-lock.json"));
    }
}
