package dev.pawl.dev.e2e;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import okhttp3.Request;

/** A client that asks for one path of a preview again and again. */
public final class Reloader implements AutoCloseable {
    /** On the page that a browser gets during a long trial. */
    public static final String WAITING = "The preview is updating";

    private final AtomicBoolean stopped = new AtomicBoolean();
    private final CompletableFuture<Set<String>> replies;

    public Reloader(App app, String path) {
        Request.Builder request = new Request.Builder().url(app.previewUrl() + path);
        Set<String> seen = new HashSet<>(Set.of(describe(Reply.to(request))));
        replies = CompletableFuture.supplyAsync(
                () -> {
                    await().forever()
                            .pollInSameThread()
                            .pollInterval(Duration.ofMillis(20))
                            .until(() -> {
                                boolean last = stopped.get();
                                seen.add(describe(Reply.to(request)));
                                return last;
                            });
                    return seen;
                },
                task -> new Thread(task).start());
    }

    private static String describe(Reply reply) {
        return reply.status() + " " + reply.text();
    }

    /** Asks once more, and gives each status and body that it has had. */
    public Set<String> stop() {
        close();
        return replies.join();
    }

    @Override
    public void close() {
        stopped.set(true);
    }
}
