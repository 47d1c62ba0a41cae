package dev.pawl.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

class HomeTest {
    @Test
    void dataCanBeOnItsOwnFileSystem(@TempDir Path root) throws IOException {
        assumeFalse(Files.getFileStore(root).equals(Files.getFileStore(Path.of("/dev/shm"))));
        Path data = Files.createTempDirectory(Path.of("/dev/shm"), "pawl");
        Path link = Files.createSymbolicLink(root.resolve("data"), data);
        var ports = new Ports(1, 2, 3, 4, 5);

        try (Home home = Home.open(root)) {
            Keys keys = home.keys();
            home.announce(new DevInfo(1, "api", keys.apiKey(), "temporal", "ui", "e2b", keys.e2bApiKey()), ports);

            assertThat(root.resolve("dev.json")).content().contains(keys.apiKey());
            assertThat(home.lastPorts()).isEqualTo(ports);
        } finally {
            Files.delete(link);
            FileSystemUtils.deleteRecursively(data);
        }
    }
}
