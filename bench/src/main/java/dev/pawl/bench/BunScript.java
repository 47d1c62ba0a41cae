package dev.pawl.bench;

import dev.pawl.e2b.client.Upload;
import java.time.Duration;
import java.util.List;

/** The best that a user would write on E2B alone for any dependencies, with no durability. */
class BunScript extends Baseline {
    static final String INSTALL = "bun install --no-progress";

    BunScript(Stack stack, App app) {
        super(stack, app, Duration.ofMillis(50));
    }

    @Override
    void writeFiles(List<Upload> files) {
        sandbox().files().upload(files);
    }

    @Override
    void installAndStart() {
        run(INSTALL + " && " + startServer());
    }

    @Override
    void afterEdit() {}

    @Override
    void afterResume() {}
}
