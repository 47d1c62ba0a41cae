package dev.pawl.dev.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs other programs. */
final class Programs {
    private Programs() {}

    /** Gives the output of a program that must succeed. */
    static String run(Path folder, String... command) throws IOException {
        Path log = Files.createTempFile("pawl-program", ".log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean succeeded = process.onExit()
                    .thenApply(ended -> ended.exitValue() == 0)
                    .completeOnTimeout(false, 10, TimeUnit.MINUTES)
                    .join();
            String output = Files.readString(log);
            assertThat(succeeded)
                    .withFailMessage("%s failed, or did not end in time:%n%s", command[0], output)
                    .isTrue();
            return output;
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
            Files.delete(log);
        }
    }
}
