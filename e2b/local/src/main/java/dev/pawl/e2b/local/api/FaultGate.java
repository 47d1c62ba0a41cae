package dev.pawl.e2b.local.api;

import dev.pawl.e2b.local.ApiError;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Host;
import dev.pawl.e2b.local.ReceivedRequest;
import dev.pawl.e2b.local.Sandboxes;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Every authenticated request passes here, to be recorded and to meet its scripted delay and fault. */
public record FaultGate(Host host, Sandboxes sandboxes) {

    /** Fails with the scripted answer, or else tells whether the reply is to be dropped. */
    Future<Boolean> pass(ReceivedRequest request) {
        Fault fault = host.script().receive(request);
        Duration delay = host.script().delay(request.operation());
        long millis = (fault instanceof Fault.Stall stall ? delay.plus(stall.duration()) : delay).toMillis();
        return millis <= 0 ? apply(fault, request) : host.vertx().timer(millis).compose(_ -> apply(fault, request));
    }

    private Future<Boolean> apply(@Nullable Fault fault, ReceivedRequest request) {
        if (fault instanceof Fault.Answer answer) {
            return Future.failedFuture(new ApiError(answer.status(), answer.message(), answer.errorCode()));
        }
        if (fault instanceof Fault.DestroySandbox) {
            return blocking(() -> {
                sandboxes.kill(request.sandboxId());
                throw new ApiError(500, "The sandbox failed and was destroyed");
            });
        }
        if (fault instanceof Fault.OlderDisk) {
            return blocking(() -> {
                sandboxes.get(request.sandboxId()).returnToOlderDisk();
                return false;
            });
        }
        return Future.succeededFuture(fault instanceof Fault.DropReply);
    }

    /** Does work off the event loop, and comes back to it. */
    <T> Future<T> blocking(Callable<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        host.workers().execute(() -> {
            try {
                result.complete(work.call());
            } catch (Exception e) {
                result.completeExceptionally(e);
            }
        });
        return Future.fromCompletionStage(result, host.vertx().getOrCreateContext());
    }
}
