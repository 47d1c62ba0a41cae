package dev.pawl.activities.spare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.activities.recipe.FilesInMemory;
import dev.pawl.domain.build.Blueprint;
import dev.pawl.domain.build.Footprint.Fit;
import dev.pawl.domain.project.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlueprintsTest {
    private static final Blueprint PLAIN = new Blueprint("pawl", "base", null, null);
    private static final String MANIFEST = """
            {"name": "shop", "version": "1.0.0", "type": "module", "scripts": {"dev": "vite", "lint": "eslint"},
             "dependencies": {"react": "^19", "pg": "^8", "vite": "^7"}}""";

    @Test
    void itHoldsTheConfigurationAndWhatThatImportsButNoSourceOrSecret() {
        Blueprint blueprint = app(".env", "KEY=hunter2", "server/db.js", "import 'pg'");

        assertThat(Blueprints.configuration(blueprint))
                .containsOnlyKeys("vite.config.js", "tailwind.config.js", "theme.js");
        assertThat(Blueprints.files(blueprint).toString())
                .contains("from \"react/jsx-runtime\";")
                .doesNotContain("hunter2", "shop", "Welcome", "from \"pg", "eslint");
    }

    @Test
    void anotherAppOfTheSameTemplateKeepsTheServer() {
        Blueprint other = app(
                "package.json",
                MANIFEST.replace("shop", "blog").replace("1.0.0", "2.0.0").replace("eslint", "oxlint"),
                "src/main.jsx",
                "");

        assertThat(fit(app(), other)).isEqualTo(Fit.SERVER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            theme.js | export default 2 | NONE
            vite.config.js | export default { base: '/x' } | NONE
            src/main.jsx | process.env.npm_package_name | NONE
            postcss.config.js | export default {} | ALL_PACKAGES
            public/logo.svg | <svg/> | ALL_PACKAGES
            """)
    void whateverTheServerHasReadDecides(String path, String text, Fit expected) {
        assertThat(fit(app(), app(path, text))).isEqualTo(expected);
    }

    @Test
    void aSpareServesOnlyAnAppThatHasAllOfItsPackages() {
        Blueprint more = app("package.json", MANIFEST.replace("\"pg\"", "\"zod\": \"^4\", \"pg\""));

        assertThat(fit(app(), more)).isEqualTo(Fit.SOME_PACKAGES);
        assertThat(fit(more, app())).isEqualTo(Fit.NONE);
        assertThat(fit(app(), app("package.json", MANIFEST.replace("^8", "^7"))))
                .isEqualTo(Fit.NONE);
        assertThat(fit(PLAIN, more)).isEqualTo(Fit.BROWSER);
        assertThat(app().footprint().fitFor(app().footprint(), false))
                .as("newer versions may be out")
                .isEqualTo(Fit.NONE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            vite.config.js | import fs from 'node:fs'
            vite.config.js | import pages from 'vite-plugin-pages'
            vite.config.js | import own from './package.json'
            package.json | {"scripts": {"dev": "node generate.js; vite"}, "dependencies": {"vite": "^7"}}
            package.json | {"scripts": {"predev": "node generate.js", "dev": "vite"}, "dependencies": {"vite": "^7"}}
            """)
    void aServerThatMayReadTheSourceAsItStartsIsNotStartedEarly(String path, String text) {
        assertThat(app(path, text).server()).isNull();
        assertThat(app(path, text).dependencies()).isNotNull();
    }

    @Test
    void whatTwoAppsShareServesAThird() {
        Blueprint common = Blueprints.inCommon(variant("zod"), variant("mitt")).orElseThrow();

        assertThat(common.dependencies().direct()).containsOnlyKeys("react", "pg", "vite");
        assertThat(Blueprints.configuration(common)).containsOnlyKeys("vite.config.js");
        assertThat(Blueprints.files(common).toString()).contains("from \"react/jsx-runtime\";");
        assertThat(fit(common, variant("dayjs"))).isEqualTo(Fit.SOME_PACKAGES);
    }

    private static Blueprint variant(String name) {
        return app(
                "package.json",
                MANIFEST.replace("\"pg\"", "\"" + name + "\": \"*\", \"pg\""),
                "tailwind.config.js",
                "// " + name);
    }

    private static Fit fit(Blueprint spare, Blueprint wanted) {
        return spare.footprint().fitFor(wanted.footprint(), true);
    }

    private static Blueprint app(String... pathsAndTexts) {
        Map<String, String> files = new HashMap<>(Map.of(
                "package.json", MANIFEST,
                "vite.config.js", "import { defineConfig } from 'vite'",
                "tailwind.config.js", "import theme from './theme.js'",
                "theme.js", "export default 1",
                "index.html", "<script type=\"module\" src=\"/src/main.jsx\"></script>",
                "src/main.jsx", "import { jsx } from 'react/jsx-runtime'; jsx('Welcome')"));
        for (int at = 0; at < pathsAndTexts.length; at += 2) {
            files.put(pathsAndTexts[at], pathsAndTexts[at + 1]);
        }
        return Blueprints.of(PLAIN, new FilesInMemory(files), Settings.DEFAULTS, Optional.empty());
    }
}
