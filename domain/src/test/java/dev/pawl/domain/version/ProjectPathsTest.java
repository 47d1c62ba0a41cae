package dev.pawl.domain.version;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.Refusal;
import dev.pawl.domain.build.SandboxLayout;
import java.nio.file.Path;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectPathsTest {
    @ParameterizedTest
    @CsvSource({
        "./src//App.tsx,src/App.tsx",
        "/home/user/project/a/./b,a/b",
        "src/,src",
        "app/[...id]/(a)/$b+c é;%.ts,app/[...id]/(a)/$b+c é;%.ts",
        "..a/b..,..a/b..",
        "😀,😀"
    })
    void tidiesAPathAndKeepsItsNames(String given, String expected) {
        assertThat(ProjectPaths.normalize(given)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                ".",
                "/",
                "/home/user/project/",
                "/srv/a",
                "/home/user/project2/a",
                "/home/user/project/../a",
                "a/../b",
                "C:/a",
                "a\\b",
                "a\0",
                "a\nb",
                "a\ud800",
                "web/node_modules/x"
            })
    void refusesAPathThatNamesNoFileOfTheProject(String path) {
        assertThatThrownBy(() -> ProjectPaths.normalize(path))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(Refusal.Code.INVALID_PATH));
    }

    @Test
    void limitsCountBytes() {
        assertThat(ProjectPaths.normalize("a".repeat(255))).hasSize(255);
        assertThatThrownBy(() -> ProjectPaths.normalize("é".repeat(128))).hasMessageContaining("255 bytes");
        assertThatThrownBy(() -> ProjectPaths.normalize("é/".repeat(342))).hasMessageContaining("the limit is 1024");
    }

    @Test
    void splitsAPath() {
        assertThat(ProjectPaths.folders("a/b/c.ts")).containsExactly("a", "a/b");
        assertThat(ProjectPaths.fileName("a/b/c.ts")).isEqualTo("c.ts");
    }

    @Property(seed = "1", tries = 2000)
    void anAcceptedPathStaysInsideAndIsAlreadyTidy(@ForAll("paths") String path) {
        String tidy;
        try {
            tidy = ProjectPaths.normalize(path);
        } catch (Refusal refusal) {
            assertThat(refusal.code()).isEqualTo(Refusal.Code.INVALID_PATH);
            return;
        }
        Path root = Path.of(SandboxLayout.PROJECT);
        assertThat(root.resolve(path).normalize().toString()).isEqualTo(root + "/" + tidy);
        assertThat(ProjectPaths.normalize(tidy)).isEqualTo(tidy);
    }

    @Provide
    Arbitrary<String> paths() {
        return Arbitraries.of("/", "/", ".", "..", "a", " ", "C:", SandboxLayout.PROJECT)
                .list()
                .ofMaxSize(7)
                .map(parts -> String.join("", parts));
    }
}
