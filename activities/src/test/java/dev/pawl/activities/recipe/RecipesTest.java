package dev.pawl.activities.recipe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.BuildFailure;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Recipe;
import dev.pawl.domain.project.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecipesTest {
    private static final Project VITE = Project.of("'scripts':{'dev':'vite'},'devDependencies':{'vite':'7'}");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'dev':'vite','start':'vite preview'                   | vite                           | 5173 | true
            'dev':'prisma generate && next dev -p 4000'           | npm run dev                    | 4000 | true
            'dev':'npm run web','web':'cross-env A=1 astro dev'   | npm run dev                    | 4321 | true
            'predev':'node setup.js','dev':'vite'                 | npm run dev                    | 5173 | true
            'start':'react-scripts start'                         | npm run start                  | 3000 | true
            'dev':'NODE_ENV=development tsx server/index.ts'      | npm run dev                    | 3000 | false
            'dev':'nodemon app.js'                                | npm run dev                    | 3000 | false
            'dev':'node api.js & vite'                            | npm run dev                    | 5173 | false
            'dev':'concurrently vite api'                         | npm run dev                    | 5173 | false
            'dev':'tsc --watch','start':'node app.js'             | node app.js                    | 3000 | false
            'start':'next build && next start'                    | npm run start                  | 3000 | false
            'build':'next build','start':'next start'             | ./node_modules/.bin/next dev   | 3000 | true
            'start':'vite preview'                                | ./node_modules/.bin/vite       | 5173 | true
            'build':'tsc','start':'node dist/app.js'              | npm run build && npm run start | 3000 | false
            'dev':'npm run dev'                                   | ./node_modules/.bin/vite       | 5173 | true
            'test':'vitest'                                       | ./node_modules/.bin/vite       | 5173 | true
            """)
    void choosesTheScriptThatServes(String scripts, String command, int port, boolean hotReloads) {
        Recipe recipe = Project.of("'devDependencies':{'vite':'7'},'scripts':{" + scripts + "}")
                .recipe();

        assertThat(recipe.startScript()).endsWith("\n" + command + "\n");
        assertThat(recipe.port()).isEqualTo(port);
        assertThat(recipe.portIsFixed()).isFalse();
        assertThat(recipe.hotReloads()).isEqualTo(hotReloads);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            README.md,                   npm,   package-lock.json
            bun.lockb package-lock.json, npm,   package-lock.json
            npm-shrinkwrap.json,         npm,   npm-shrinkwrap.json
            pnpm-lock.yaml,              pnpm,  pnpm-lock.yaml
            yarn.lock,                   yarn,  yarn.lock
            .yarnrc.yml,                 berry, yarn.lock
            bun.lockb,                   bun,   bun.lock
            """)
    void choosesTheInstallerByLockfile(String paths, String installer, String lockfile) {
        Project project = VITE;
        for (String path : paths.split(" ")) {
            project = project.with(path, "x");
        }
        assertThat(project.recipe().install().script()).startsWith("installer='" + installer + "'");
        assertThat(project.recipe().install().lockfile()).isEqualTo(lockfile);
    }

    @ParameterizedTest
    @CsvSource({"pnpm@10.1.0, pnpm", "yarn@1.22.22, yarn", "yarn@4.5.0+sha512.ab, berry", "bun@1.2.0, bun"})
    void packageManagerOutranksLockfiles(String declared, String installer) {
        Project project = Project.of("'packageManager':'" + declared + "','dependencies':{'vite':'7'}");
        assertThat(project.with("package-lock.json", "{}").recipe().install().script())
                .startsWith("installer='" + installer + "'");
    }

    @Test
    void readsThePortFromTheViteConfig() {
        Project project = VITE.with("vite.config.ts", "export default { server: { host: '::', port: 8080 } }");
        assertThat(project.recipe().port()).isEqualTo(8080);
    }

    @Test
    void tellsADevServerThePortOfTheSettings() {
        Recipe recipe = Recipes.detect(VITE, new Settings(Map.of(), null, null, 4000, List.of(), null));

        assertThat(recipe.startScript()).endsWith("\nvite --port 4000\n");
        assertThat(recipe.portIsFixed()).isTrue();
    }

    @Test
    void runsTheCommandsOfTheSettings() {
        Recipe recipe = Recipes.detect(Project.EMPTY, new Settings(Map.of(), "make", "./run", null, List.of(), null));

        assertThat(recipe.install().script()).contains("custom_command='make'");
        assertThat(recipe.startScript()).endsWith("\n./run\n");
        assertThat(recipe.hotReloads()).isFalse();
    }

    @Test
    void servesAFolderOfHtml() {
        Recipe recipe = Project.EMPTY
                .with("public/index.html", "<p>")
                .with("app.js", "alert(1)")
                .recipe();

        assertThat(recipe.startScript()).endsWith("node \"$HOME/.pawl/sidecar.mjs\" static public\n");
        assertThat(recipe.hotReloads()).isTrue();
        assertThat(recipe.install()).isNull();
    }

    @Test
    void runsAServerFileWithoutAScript() {
        Recipe recipe = Project.of("")
                .with("public/index.html", "<p>")
                .with("server.js", "require('http').createServer().listen(3000)")
                .recipe();

        assertThat(recipe.startScript()).endsWith("node './server.js'\n");
        assertThat(recipe.install()).isNull();
    }

    @Test
    void readsABomAndCrlfAsACleanFile() {
        String saved = "\ufeff" + VITE.files().get("package.json").replace(",", ",\r\n");
        assertThat(VITE.with("package.json", saved).recipe()).isEqualTo(VITE.recipe());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\n\"name\": \"sho",
                "{\n\"a\": 1,}",
                "{}\n{}",
                "{\"dependencies\":{\n\"@a/b\": 3}}",
                "{\n\"dependencies\": [\"react\"]}"
            })
    void namesTheLineOfAnInvalidManifest(String content) {
        BuildError error = failure(Project.EMPTY.with("package.json", content));

        assertThat(error.code()).isEqualTo(ErrorCode.INVALID_PACKAGE_JSON);
        assertThat(error.file()).isEqualTo("package.json");
        assertThat(error.line()).isEqualTo(2);
    }

    @Test
    void refusesAnEmptyManifest() {
        assertThat(failure(Project.EMPTY.with("package.json", "")).code()).isEqualTo(ErrorCode.INVALID_PACKAGE_JSON);
    }

    @Test
    void refusesAProjectThatStartsNoServer() {
        assertThat(failure(Project.of("'scripts':{'start':'echo hi && exit 1'}"))
                        .code())
                .isEqualTo(ErrorCode.NO_START_COMMAND);
        assertThat(failure(Project.EMPTY.with("web/package.json", "{}")).message())
                .contains("package.json with a script");
    }

    private static BuildError failure(Project project) {
        return catchThrowableOfType(BuildFailure.class, project::recipe).error();
    }
}
