package dev.pawl.dev.e2e;

import dev.pawl.dev.DevOptions;
import dev.pawl.dev.DevStack;
import dev.pawl.e2b.local.LocalE2b;
import dev.pawl.store.Store;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.OkHttpClient;
import org.springframework.util.FileSystemUtils;

/** The real stack, for tests. Most share one; a test that needs other properties starts its own. */
public final class Stack implements AutoCloseable {
    /** Keeps the check's browser from looking up any outside name. */
    public static final String LOCAL_NAMES_ONLY =
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1";

    public static final OkHttpClient HTTP = new OkHttpClient.Builder()
            .dns(name -> {
                if (!name.endsWith("localhost") && !name.equals("127.0.0.1")) {
                    throw new UnknownHostException(name);
                }
                return List.of(InetAddress.getLoopbackAddress());
            })
            .followRedirects(false)
            .readTimeout(Duration.ofMinutes(5))
            .build();

    private static final AtomicInteger PROJECTS = new AtomicInteger();
    private static Stack shared;

    private final Path home;
    private DevStack dev;

    private Stack(Map<String, String> properties) {
        try {
            home = Files.createTempDirectory("pawl-stack");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        startAgain(properties);
    }

    /** Starts in the same home, once {@link #dev} is closed. */
    public void startAgain(Map<String, String> properties) {
        DevOptions options = DevOptions.in(home)
                .withProperty("pawl.browser-args", LOCAL_NAMES_ONLY)
                .withProperty("pawl.layers", "false");
        for (Map.Entry<String, String> property : properties.entrySet()) {
            options = options.withProperty(property.getKey(), property.getValue());
        }
        dev = DevStack.start(options);
    }

    public static synchronized Stack shared() {
        if (shared == null) {
            shared = new Stack(Map.of());
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    public static Stack start(Map<String, String> properties) {
        return new Stack(properties);
    }

    /** A project with a new name. It exists from its first build or settings, and closing it deletes it. */
    public App newApp(String name) {
        return new App(this, name + "-" + PROJECTS.incrementAndGet());
    }

    public DevStack dev() {
        return dev;
    }

    public Path data(String name) {
        return home.resolve("data").resolve(name);
    }

    public LocalE2b e2b() {
        return dev.localE2b();
    }

    public Store store() {
        return bean(Store.class);
    }

    public <T> T bean(Class<T> type) {
        return dev.context().getBean(type);
    }

    /** The activities that an operator sees scheduled in a workflow's latest run. */
    public List<String> activities(String workflowId) {
        return bean(WorkflowClient.class).fetchHistory(workflowId).getEvents().stream()
                .filter(HistoryEvent::hasActivityTaskScheduledEventAttributes)
                .map(event -> event.getActivityTaskScheduledEventAttributes()
                        .getActivityType()
                        .getName())
                .toList();
    }

    @Override
    public void close() {
        dev.close();
        FileSystemUtils.deleteRecursively(home.toFile());
    }
}
