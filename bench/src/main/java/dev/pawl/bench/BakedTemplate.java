package dev.pawl.bench;

import dev.pawl.e2b.client.NewSandbox;
import dev.pawl.e2b.client.Sandbox;
import java.time.Duration;
import java.util.UUID;

/** An image that holds the app's dependencies and its framework's caches. */
final class BakedTemplate extends BunScript {
    /** Next.js writes its cache once it has been idle for a while. */
    private static final Duration UNTIL_CACHES_ARE_WRITTEN = Duration.ofSeconds(15);

    private final String image;

    BakedTemplate(Stack stack, App app, String image) {
        super(stack, app);
        this.image = image;
    }

    /** The id of a snapshot in which this very app has run. */
    static String bake(Stack stack, App app) {
        try (var oven = new BunScript(stack, app)) {
            oven.firstBuild();
            Waits.sleep(UNTIL_CACHES_ARE_WRITTEN);
            oven.run("kill -- -$(<~/.pawl/server.pid); sleep 3; " + kill("server") + "; " + kill("sidecar")
                    + "; find . -mindepth 1 -maxdepth 1 ! -name node_modules ! -name .next ! -name bun.lock -exec rm -rf {} +"
                    + "; sleep 1; rm -rf ~/.pawl ~/.bun");
            return stack.e2b()
                    .createSnapshot(oven.sandbox().id(), "baked-" + UUID.randomUUID())
                    .id();
        }
    }

    @Override
    Sandbox create() {
        return stack.e2b().create(NewSandbox.of(image, Stack.LEASE));
    }

    @Override
    void installAndStart() {
        run(startServer());
    }
}
