package dev.pawl.dev.e2e.interfaces;

import static dev.pawl.dev.e2e.Sources.ROOT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Stack;
import dev.pawl.dev.e2e.Tab;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class GeneratedClientTest {
    private final Stack stack = Stack.shared();

    @Test
    void aTypeScriptClientFromTheDocumentTypeChecksAndRunsABuild() throws Exception {
        // Beneath the root, where Node finds the packages.
        Path folder = Files.createTempDirectory(ROOT.resolve("temporal-dev/target"), "client");
        Files.copy(ROOT.resolve("temporal-dev/src/test/ts/typed-client.ts"), folder.resolve("main.ts"));
        Files.writeString(folder.resolve("tsconfig.json"), """
                {"compilerOptions": {"strict": true, "module": "NodeNext", "target": "ES2023", "types": ["node"],
                                     "skipLibCheck": true}}""");
        String url = stack.dev().info().apiUrl();

        run(folder, ROOT + "/node_modules/.bin/openapi-typescript", url + "/openapi.json", "-o", "pawl.ts");
        run(folder, ROOT + "/node_modules/.bin/tsc");
        try (App app = stack.newApp("typed")) {
            run(folder, "node", "main.js", url, app.name());
            assertThat(app.visit("/src/app.js").text()).contains("Café");
        }
    }

    @Test
    void thePageListsTheCallsWithNothingFromOutside() throws Exception {
        try (Tab tab = Tab.open(stack.dev().info().apiUrl() + "/docs")) {
            tab.awaitText("Store a version and build it");
        }
    }

    private void run(Path folder, String... command) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("PAWL_API_KEY", stack.dev().info().apiKey());
        Process process = builder.start();
        try {
            boolean ended = process.waitFor(App.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(ended && process.exitValue() == 0)
                    .as(Files.readString(output))
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
    }
}
