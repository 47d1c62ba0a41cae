package dev.pawl.core.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class StagedFilesTest {
    @Test
    void leavesNoFileThatWouldOutliveAKilledWorker() throws IOException {
        String[] before = staged();
        try (StagedFiles stage = new StagedFiles()) {
            stage.write("a.txt", new byte[100_000], false);
            assertThat(staged()).isSubsetOf(before);
        }
    }

    private static String[] staged() {
        return new File(System.getProperty("java.io.tmpdir")).list((folder, name) -> name.startsWith("pawl-stage"));
    }
}
