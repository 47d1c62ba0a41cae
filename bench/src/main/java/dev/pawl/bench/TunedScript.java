package dev.pawl.bench;

import dev.pawl.e2b.client.Upload;
import java.time.Duration;
import java.util.List;

/** The best that a user would write on E2B alone, with no durability. */
final class TunedScript extends Baseline {
    TunedScript(Stack stack, App app) {
        super(stack, app, Duration.ofMillis(50));
    }

    @Override
    void writeFiles(List<Upload> files) {
        sandbox().files().upload(files);
    }

    /** One round trip, and no npm in front of the server. */
    @Override
    void installAndStart() {
        run(NPM_INSTALL + " && PATH=$PWD/node_modules/.bin:$PATH && "
                + inBackground("server", app.script() + portOptions()));
    }

    @Override
    void afterEdit() {}

    @Override
    void afterResume() {}
}
