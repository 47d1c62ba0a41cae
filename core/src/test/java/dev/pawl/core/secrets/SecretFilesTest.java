package dev.pawl.core.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.project.ProjectRef;
import dev.pawl.domain.version.Change;
import dev.pawl.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretFilesTest {
    @Test
    void everyCredentialOfEverySecretFileIsMasked(@TempDir Path folder) {
        List<Change.File> files = new ArrayList<>();
        IntStream.range(10, 50).forEach(app -> files.add(file("apps/" + app + "/.env", "TOKEN=of-the-app-" + app)));
        files.add(file(".env.preview", "TOKEN=of-the-preview"));
        files.add(file(".env.example", "TOKEN=your-token-here"));
        files.add(file(
                ".env",
                IntStream.range(1000, 2000)
                        .mapToObj(line -> "#" + " ".repeat(300) + "\nTOKEN=on-line-" + line + "\n")
                        .collect(Collectors.joining())));
        try (Store store = Store.open(
                "jdbc:sqlite:" + folder.resolve("pawl.db"), Base64.getEncoder().encodeToString(new byte[32]))) {
            store.tenants().addKey("tenant", "key");
            ProjectRef project = store.versions()
                    .submit("tenant", "shop", Change.of(files, null), null)
                    .project()
                    .ref();

            assertThat(new Secrets(store.versions(), store.trees(), store.workspaces())
                            .mask(project, 1)
                            .apply("of-the-app-49 of-the-preview on-line-1999 your-token-here"))
                    .isEqualTo("*** *** *** your-token-here");
        }
    }

    private static Change.File file(String path, String content) {
        return new Change.File(path, content.getBytes(UTF_8), null);
    }
}
