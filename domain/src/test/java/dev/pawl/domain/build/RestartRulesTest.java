package dev.pawl.domain.build;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartRulesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "vite.config.ts",
                "apps/web/next.config.mjs",
                "tailwind.config.cjs",
                ".postcssrc.json",
                "tsconfig.json",
                "tsconfig.app.json",
                ".env",
                "server/.env.local",
                ".babelrc",
                "package.json"
            })
    void configurationNeedsARestart(String path) {
        assertThat(RestartRules.needsRestart(path)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "src/App.tsx",
                "src/site.config.ts",
                "eslint.config.js",
                "src/env.ts",
                ".envoy",
                "vite.config.ts/notes.md",
                "src/invite.config.ts"
            })
    void sourceDoesNot(String path) {
        assertThat(RestartRules.needsRestart(path)).isFalse();
    }
}
