package dev.pawl.api.http.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.core.Cursor;
import dev.pawl.core.ProjectWatch;
import dev.pawl.core.ProjectWatches;
import dev.pawl.domain.WireNames;
import jakarta.servlet.AsyncContext;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * One client's server-sent events. It reads from the store only when the socket can take more, so a slow client holds
 * neither a thread nor a backlog.
 */
final class EventStream implements WriteListener, AsyncListener {
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);

    private final AsyncContext context;
    private final ServletOutputStream out;
    private final Cursor cursor;
    private final ProjectWatches watches;
    private final AtomicBoolean finished = new AtomicBoolean();
    private volatile @Nullable ProjectWatch watch;
    private Instant heartbeatAt = Instant.MIN;
    private boolean unflushed;

    private EventStream(AsyncContext context, Cursor cursor, ProjectWatches watches) throws IOException {
        this.context = context;
        this.out = context.getResponse().getOutputStream();
        this.cursor = cursor;
        this.watches = watches;
    }

    static void open(AsyncContext context, Cursor cursor, ProjectWatches watches) throws IOException {
        EventStream stream = new EventStream(context, cursor, watches);
        context.setTimeout(0);
        context.addListener(stream);
        stream.out.setWriteListener(stream);
    }

    @Override
    public void onWritePossible() {
        ProjectWatch known = watch;
        if (known == null) {
            watch = watches.watch(cursor.projectId(), this::pump);
        } else {
            known.poke();
        }
    }

    private synchronized void pump(ProjectWatch self) {
        if (finished.get()) {
            self.close();
            return;
        }
        try {
            if (self.isExpired()) {
                finish();
            } else if (out.isReady() && writeMore()) {
                // One batch at a time, so that a long history takes turns with other streams.
                self.poke();
            }
        } catch (IOException e) {
            finish();
        }
    }

    /** Takes one step, and says whether another may follow at once. */
    private boolean writeMore() throws IOException {
        if (unflushed) {
            unflushed = false;
            out.flush();
            return true;
        }
        if (Instant.now().isAfter(heartbeatAt)) {
            // The id lets a client that has seen no event yet resume from here.
            offer(": keep-alive\nid: " + cursor.position() + "\n\n");
        }
        cursor.next(event -> offer(
                "id: %s\nevent: %s\ndata: %s\n\n".formatted(event.id(), WireNames.name(event.type()), event.data())));
        if (!unflushed && cursor.hasEnded()) {
            finish();
        }
        return unflushed;
    }

    /** The server keeps in memory all that the socket does not take, so it gets one event at a time. */
    private boolean offer(String text) throws IOException {
        if (!out.isReady()) {
            return false;
        }
        out.write(text.getBytes(UTF_8));
        heartbeatAt = Instant.now().plus(HEARTBEAT);
        unflushed = true;
        return true;
    }

    private void finish() {
        if (!finished.getAndSet(true)) {
            context.complete();
        }
    }

    @Override
    public void onError(Throwable failure) {
        finish();
    }

    @Override
    public void onError(AsyncEvent event) {
        finish();
    }

    @Override
    public void onTimeout(AsyncEvent event) {
        finish();
    }

    /** Waits for a write in progress, since the server hands this response's buffers to another request next. */
    @Override
    public synchronized void onComplete(AsyncEvent event) {
        finished.set(true);
        Optional.ofNullable(watch).ifPresent(ProjectWatch::close);
    }

    @Override
    public void onStartAsync(AsyncEvent event) {}
}
