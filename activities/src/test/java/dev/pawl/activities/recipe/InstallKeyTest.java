package dev.pawl.activities.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class InstallKeyTest {
    private static final String FIELDS = "'workspaces':['apps/*'],'dependencies':{'vite':'7','ui':'file:./vendor/ui'},"
            + "'scripts':{'postinstall':'prisma generate && npm run setup','setup':'node tools/setup.js'}";
    private static final Project BASE = Project.of(FIELDS)
            .with(".npmrc", "//host/:_authToken=${TOKEN}")
            .with("prisma/schema.prisma", "")
            .withManifest("apps/web/package.json", "");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "package-lock.json",
                ".npmrc",
                "patches/vite+7.0.0.patch",
                "vendor/ui/index.js",
                "prisma/schema.prisma",
                "tools/setup.js",
                "apps/web/package.json",
                "apps/api/package.json"
            })
    void followsAFileThatDecidesTheTree(String path) {
        assertThat(key(BASE.withManifest(path, "'dependencies':{'a':'1'}"))).isNotEqualTo(key(BASE));
    }

    @ParameterizedTest
    @ValueSource(strings = {"src/App.tsx", "apps/web/src/main.ts", "prisma/seed.ts", "fixtures/package.json"})
    void ignoresOtherFiles(String path) {
        assertThat(key(BASE.withManifest(path, "'dependencies':{'a':'1'}"))).isEqualTo(key(BASE));
    }

    @Test
    void ignoresNameVersionOrderAndOtherScripts() {
        assertThat(key(Project.of("'name':'a','dependencies':{'vite':'7','zod':'3'}")))
                .isEqualTo(key(Project.of(
                        "'dependencies': {'zod':'3',\n'vite':'7'},'version':'2.0.0','scripts':{'dev':'vite'}")));
    }

    @Test
    void keepsTheLineageWhenADependencyChanges() {
        Recipe.Install before = BASE.recipe().install();
        Recipe.Install after = BASE.withManifest("package.json", FIELDS + ",'overrides':{'a':'1'}")
                .recipe()
                .install();

        assertThat(after.key()).isNotEqualTo(before.key());
        assertThat(after.lineage()).isEqualTo(before.lineage());
        assertThat(BASE.with("package-lock.json", "{}").recipe().install().lineage())
                .isNotEqualTo(before.lineage());
    }

    @Test
    void followsOnlyTheEnvThatAnInstallerReads() {
        assertThat(keyWithEnv("TOKEN")).isNotEqualTo(key(BASE));
        assertThat(keyWithEnv("NPM_CONFIG_REGISTRY")).isNotEqualTo(key(BASE));
        assertThat(keyWithEnv("VITE_TITLE")).isEqualTo(key(BASE));
    }

    @Test
    void followsTheManifestsThatACustomCommandMayInstall() {
        Settings settings = new Settings(Map.of(), "cd web && npm ci", "./run", null, List.of(), null);
        Project one = Project.EMPTY.withManifest("web/package.json", "'dependencies':{'a':'1'}");
        Project two = Project.EMPTY.withManifest("web/package.json", "'dependencies':{'a':'2'}");

        assertThat(Recipes.detect(one, settings).install().key())
                .isNotEqualTo(Recipes.detect(two, settings).install().key());
    }

    private static String key(Project project) {
        return project.recipe().install().key();
    }

    private static String keyWithEnv(String name) {
        return Recipes.detect(BASE, new Settings(Map.of(name, "x"), null, null, null, List.of(), null))
                .install()
                .key();
    }
}
