package dev.pawl.cli.folder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourceFolderTest {
    private final List<String> notes = new ArrayList<>();

    @TempDir
    Path root;

    @Test
    void innerRulesOverrideOuterOnes() throws IOException {
        write(".gitignore", "# logs\n*.log\n/dist\ncache/\n");
        write("src/.gitignore", "!keep.log\nlocal.ts\n");
        touch("a.log", "dist/a.js", "local.ts", "cache/a", "src/cache", "src/dist/b.js");
        touch("src/keep.log", "src/other.log", "src/local.ts");

        assertThat(paths(root))
                .containsExactly(
                        ".gitignore", "local.ts", "src/.gitignore", "src/cache", "src/dist/b.js", "src/keep.log");
    }

    @Test
    void rulesSavedOnWindowsWork() throws IOException {
        write(".gitignore", "\uFEFFsecret.txt\r\ndist/\r\n");
        touch("secret.txt", "dist/a.js", "index.html");

        assertThat(paths(root)).containsExactly(".gitignore", "index.html");
    }

    @Test
    void rulesInUtf16AreRefused() throws IOException {
        Files.writeString(root.resolve(".gitignore"), ".env\r\n", UTF_16);

        assertThatThrownBy(() -> paths(root)).hasMessageContaining(".gitignore is not UTF-8");
    }

    @Test
    void anOlderEncodingIsRefusedInARuleAndHarmlessInAComment() throws IOException {
        touch("clé.txt", "a.log");
        Files.writeString(root.resolve(".gitignore"), "# généré\r\n*.log\r\n", ISO_8859_1);
        assertThat(paths(root)).containsExactly(".gitignore", "clé.txt");

        Files.writeString(root.resolve(".gitignore"), "clé.txt\r\n", ISO_8859_1);
        assertThatThrownBy(() -> paths(root)).hasMessageContaining(".gitignore is not UTF-8");
    }

    @Test
    void aRuleMatchesAnAccentHoweverItIsStored() throws IOException {
        write(".gitignore", "clé.txt \ncre\u0300me.txt\n");
        touch("cle\u0301.txt", "crème.txt");

        assertThat(paths(root)).containsExactly(".gitignore");
    }

    @Test
    void theRulesOfTheCheckoutAroundTheFolderApply() throws IOException {
        write(".git/info/exclude", "notes.txt");
        write(".gitignore", ".env\n/apps/web/out\n");
        touch("apps/web/.env", "apps/web/notes.txt", "apps/web/out/a.js", "apps/web/index.html");

        assertThat(paths(root.resolve("apps/web"))).containsExactly("index.html");
    }

    @Test
    void aFolderThatItsCheckoutIgnoresStandsAlone() throws IOException {
        write(".gitignore", "*");
        touch(".git/HEAD", "apps/web/index.html");

        assertThat(paths(root.resolve("apps/web"))).containsExactly("index.html");
    }

    @Test
    void theCheckoutsOtherRulesStillProtectAFolderThatItIgnores() throws IOException {
        write(".gitignore", ".env\ntmp/\n/out/*\n");
        touch(".git/HEAD", "tmp/app/.env", "tmp/app/a", "out/app/.env", "out/app/src/a");

        assertThat(paths(root.resolve("tmp/app"))).containsExactly("a");
        assertThat(paths(root.resolve("out/app"))).containsExactly("src/a");
    }

    @Test
    void theApiKeyAndPawlsOwnOutputAreNeverSent() throws IOException {
        String key = "0123456789abcdef";
        var source = new SourceFolder(root, root.resolve("state"), notes::add, new OwnOutput("shop", key));
        write("nohup.out", "Console http://localhost/#key=" + key);
        write("watch.log", "Building version 12 of shop (a)\n");
        write("builds.json", "{\"project\":\"shop\",\"version\":1,\"workflowId\":\"w\"}\n");
        write("a", "Building version 2 of the shop");

        assertThat(source.paths()).containsExactly("a");
        assertThat(notes).hasSize(3);
        write("a", key);
        assertThatThrownBy(() -> source.read("a")).hasMessageContaining("changed while it was being sent");
    }

    @Test
    void historyDependenciesAndPawlsStateAreNeverSent() throws IOException {
        touch(".git/HEAD", "node_modules/a/index.js", "web/node_modules/b", ".pawl/dev.json", "state/dev.json", "a");

        assertThat(paths(root)).containsExactly("a");
        assertThat(notes).isEmpty();
    }

    @Test
    void editorsOwnFilesAreNeverSent() throws IOException {
        touch(".a.js.swp", "a.js~", "#a.js#", ".#a.js", "a.js___jb_tmp___", ".DS_Store", "a.js", ".swcrc", "film.swf");

        assertThat(paths(root)).containsExactly(".swcrc", "a.js", "film.swf");
    }

    @Test
    void anEditThatKeepsTheSizeAndTheTimeOfAFreshFileIsSeen() throws IOException {
        write("a", "one");
        var time = Files.getLastModifiedTime(root.resolve("a"));
        var source = new SourceFolder(root, root.resolve("state"), notes::add);
        var before = source.scan();

        write("a", "two");
        Files.setLastModifiedTime(root.resolve("a"), time);

        assertThat(source.scan()).isNotEqualTo(before);
    }

    @Test
    void saysWhenItSkipsASymlinkOrAnIgnoredEnvFile() throws IOException {
        write(".gitignore", ".env*\n!.env.example");
        touch(".env.local", ".env.example");
        Files.createSymbolicLink(root.resolve("loop"), root);

        assertThat(paths(root)).containsExactly(".env.example", ".gitignore");
        assertThat(notes).hasSize(2).contains("Skipped loop, which is a symlink.");
        assertThat(notes.get(0)).startsWith("Skipped .env.local");
    }

    @Test
    void aHugeFolderIsRefusedBeforeItIsRead() throws IOException {
        try (var file = new RandomAccessFile(root.resolve("film.mp4").toFile(), "rw")) {
            file.setLength(5L << 30);
        }

        assertThatThrownBy(() -> paths(root)).hasMessageContaining("MiB at film.mp4");
    }

    private List<String> paths(Path folder) {
        return new SourceFolder(folder, root.resolve("state"), notes::add).paths();
    }

    private void touch(String... paths) throws IOException {
        for (String path : paths) {
            write(path, "");
        }
    }

    private void write(String path, String content) throws IOException {
        Files.createDirectories(root.resolve(path).getParent());
        Files.writeString(root.resolve(path), content);
    }
}
