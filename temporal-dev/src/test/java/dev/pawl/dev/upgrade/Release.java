package dev.pawl.dev.upgrade;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.springframework.util.FileSystemUtils;

/** A released commit, whose data and running work today's code must take over. */
record Release(String name, String commit, String workerClass, String apiClass) {
    private static final Path ROOT = Path.of(System.getProperty("pawl.root"));

    static List<Release> all() {
        return List.of(new Release(
                "0.1.0",
                "e41d2b04e7dbe601cd2484db5db227a94f8d2924",
                "dev.pawl.worker.WorkerApplication",
                "dev.pawl.api.ApiApplication"));
    }

    Path fixtures() {
        return ROOT.resolve("temporal-dev/src/test/releases").resolve(name);
    }

    /** Builds it from the repository's history, the first time. */
    Code code() throws IOException {
        Path jars = ROOT.resolve(".tools/releases").resolve(commit);
        if (!Files.exists(jars)) {
            Path source = jars.resolveSibling(commit + ".source");
            FileSystemUtils.deleteRecursively(source);
            Files.createDirectories(source);
            Programs.run(source, "bash", "-euo", "pipefail", "-c", """
                    source=$PWD
                    git -C "$1" archive --output="$source/source.tar" "$2" || {
                      echo "This needs the repository's history. In a shallow clone: git fetch --unshallow"
                      exit 1
                    }
                    tar -xf source.tar
                    source bin/lib/common.sh
                    source bin/lib/build.sh
                    build temporal-dev""", "build", ROOT.toString(), commit);
            Files.move(source.resolve(".tools/build/temporal-dev"), jars);
            FileSystemUtils.deleteRecursively(source);
        }
        return new Code(name, jars + "/*", workerClass, apiClass);
    }

    @Override
    public String toString() {
        return name;
    }
}
