package dev.pawl.activities.recipe;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which edits make an install's script run again. */
class ScriptInputsTest {
    private static final Project BASE = Project.of(
                    "'scripts':{'dev':'vite','postinstall':'node scripts/gen && bash scripts/assets.sh'}")
            .with("scripts/gen.js", """
                    import { render } from './lib/render.js';
                    const settings = require('../settings');
                    // readFileSync('README.md')
                    const menu = readFileSync(path.join(__dirname, '..', 'data', 'menu.json'));
                    const words = readFileSync(`${root}/words/${language}.json`);
                    const posts = readdirSync('posts'), themes = 'themes';
                    if (mode === 'test') execSync('node scripts/more.js --all', { cwd: 'client' });
                    mkdirSync('public');
                    writeFileSync(path.join(root, 'src', 'menu.gen.js'), render(menu));
                    """)
            .with("scripts/lib/render.ts", "import '../gen.js'; const base = 'views'; read(join(base, 'menu.txt'))")
            .with("scripts/more.js", "read(new URL('./more.csv', import.meta.url))")
            .with("scripts/assets.sh", "mkdir -p public\ncp -r \"$ROOT/icons\" public\n")
            .with("views/other.txt", "")
            .withManifest("client/package.json", "");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "scripts/gen.js",
                "scripts/lib/render.ts",
                "settings.json",
                "data/menu.json",
                "words/de.json",
                "posts/new.md",
                "views/menu.txt",
                "scripts/more.js",
                "scripts/more.csv",
                "icons/cart.svg"
            })
    void anEditToWhatTheScriptReadsInstallsAgain(String path) {
        assertThat(key(BASE.with(path, "edited"))).isNotEqualTo(key(BASE));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "README.md",
                "src/App.jsx",
                "src/menu.gen.js",
                "data/orders.json",
                "words/notes.md",
                "views/other.txt",
                "test/a.js",
                "public/logo.svg",
                "client/src/App.jsx",
                "scripts/deploy.js"
            })
    void anyOtherEditDoesNot(String path) {
        assertThat(key(BASE.with(path, "edited"))).isEqualTo(key(BASE));
    }

    @Test
    void aPackagesScriptMayReadFromBesideIt() {
        Project project = Project.EMPTY
                .withManifest("web/package.json", "'scripts':{'dev':'vite','prepare':'node gen.js'}")
                .with("web/gen.js", "read('../shared/api.yaml')");

        assertThat(key(project.with("shared/api.yaml", "edited"))).isNotEqualTo(key(project));
    }

    private static String key(Project project) {
        return project.recipe().install().key();
    }
}
