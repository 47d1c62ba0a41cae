package dev.pawl.activities.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Settings;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SubfoldersTest {
    private static final Project PARTS = Project.EMPTY
            .withManifest(
                    "client/package.json", "'name': 'web', 'scripts': {'dev': 'vite'}, 'dependencies': {'vite': '8'}")
            .withManifest(
                    "server/package.json", "'scripts': {'dev': 'node index.js'}, 'dependencies': {'express': '5'}")
            .with("server/index.js", "require('express')().listen(3001)");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "concurrently -n a,b \\\"npm run dev --prefix server\\\" \\\"cd client && npm run dev\\\"",
                "(cd server && npm run dev) & (cd client && npm run dev)",
                "concurrently npm:start:*",
                "run-p start:*"
            })
    void eachFolderThatTheScriptRunsIsInstalled(String script) {
        Recipe recipe = PARTS.withManifest(
                        "package.json",
                        "'scripts': {'dev': '%s', 'start:a': 'node server/index.js', 'start:b': 'yarn --cwd=client dev'}"
                                .formatted(script))
                .recipe();

        assertThat(recipe.frontEnd().folder()).isEqualTo("client/");
        assertThat(recipe.hotReloads()).isFalse();
        assertThat(recipe.install().script()).contains("cd './client/'", "cd './server/'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"npm run dev -w web", "pnpm --filter ./client dev", "yarn workspace web dev"})
    void aWorkspacesMemberIsInstalledByTheRoot(String script) {
        Recipe recipe = PARTS.withManifest(
                        "package.json",
                        "'workspaces': ['client', 'server'], 'scripts': {'dev': '%s'}".formatted(script))
                .recipe();

        assertThat(recipe.frontEnd().folder()).isEqualTo("client/");
        assertThat(recipe.hotReloads()).isTrue();
        assertThat(recipe.install().lockfile()).isEqualTo("package-lock.json");
    }

    @Test
    void withNoRootScriptEachServerIsStartedAndNoSpareStandsIn() {
        assertThat(PARTS.recipe().startScript())
                .endsWith("cd './client/' && npm run dev & cd './server/' && npm run dev & wait -n\n");
        Project withRoot = PARTS.withManifest("package.json", "'dependencies': {'ms': '2'}");
        assertThat(DependencyRules.of(withRoot, Settings.DEFAULTS, "pawl", Optional.empty()))
                .isEmpty();
    }

    @Test
    void aSubfoldersDependenciesDecideTheInstall() {
        Project changed = PARTS.withManifest(
                "server/package.json", "'scripts': {'dev': 'node index.js'}, 'dependencies': {'hono': '4'}");

        assertThat(changed.recipe().install().key())
                .isNotEqualTo(PARTS.recipe().install().key());
        assertThat(PARTS.with("server/other.js", "1").recipe().install().key())
                .isEqualTo(PARTS.recipe().install().key());
    }
}
