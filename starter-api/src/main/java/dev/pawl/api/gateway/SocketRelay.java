package dev.pawl.api.gateway;

import dev.pawl.core.memory.Budget;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import java.util.Optional;
import java.util.function.Supplier;

/** One direction of a WebSocket. It reads only as fast as the other end does, and takes room while it is held up. */
final class SocketRelay {
    private final NetSocket from;
    private final NetSocket to;
    private final Supplier<Optional<Budget.Hold>> room;
    private Optional<Budget.Hold> heldUp = Optional.empty();

    SocketRelay(NetSocket from, NetSocket to, Supplier<Optional<Budget.Hold>> room) {
        this.from = from;
        this.to = to;
        this.room = room;
    }

    void start() {
        to.drainHandler(_ -> goOn());
        // Each failure closes its socket.
        from.exceptionHandler(_ -> {})
                .endHandler(_ -> to.close())
                .handler(this::pass)
                .resume();
    }

    private void pass(Buffer data) {
        Future<Void> written = to.write(data);
        if (to.writeQueueFull() && heldUp.isEmpty()) {
            from.pause();
            heldUp = room.get();
            if (heldUp.isEmpty()) {
                Stalls.drop(to);
            }
        }
        // No drain follows a failure.
        written.onFailure(_ -> {
            from.close();
            goOn();
        });
    }

    private void goOn() {
        heldUp.ifPresent(Budget.Hold::close);
        heldUp = Optional.empty();
        from.resume();
    }
}
