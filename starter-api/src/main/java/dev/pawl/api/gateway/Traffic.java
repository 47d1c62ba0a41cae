package dev.pawl.api.gateway;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.pawl.core.memory.Budget;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.domain.project.ProjectRef;
import io.github.bucket4j.Bucket;
import java.time.Duration;
import java.util.Optional;

/** Keeps each preview, and each tenant's previews together, to a share of this node and of what E2B lets it send. */
final class Traffic {
    /** What a request can have in its queues when one side is slower than the other. */
    private static final int HEAP_PER_REQUEST = 256 << 10;

    /** Vert.x queues sixteen reads of up to 64 KiB, and a write or two. */
    private static final int HEAP_PER_BACKLOG = 1280 << 10;

    /** A buffer doubles as it grows. */
    private static final int HEAP_PER_KEPT_BYTE = 2;

    private final LoadingCache<String, Bucket> previewRates;
    private final LoadingCache<String, Bucket> tenantRates;
    private final Budget openByTenant;
    private final Budget openByPreview;
    private final Budget bodies;
    private final Budget backlogs;

    Traffic(GatewaySettings settings, long heapBytes) {
        previewRates = rates(settings.previewRequestsPerMinute());
        tenantRates = rates(settings.tenantRequestsPerMinute());
        long open = heapBytes / HEAP_PER_REQUEST;
        openByTenant = NodeBudget.shared(open);
        openByPreview = new Budget(open, open / 2, Duration.ZERO);
        bodies = NodeBudget.shared(heapBytes / 16);
        backlogs = NodeBudget.shared(heapBytes / 4);
    }

    /** Empty if the request is one too many. Otherwise it counts as open until the hold is closed. */
    Optional<Budget.Hold> admit(ProjectRef project) {
        if (!previewRates.get(project.id()).tryConsume(1)
                || !tenantRates.get(project.tenant()).tryConsume(1)) {
            return Optional.empty();
        }
        return openByPreview.takeIfFree(project.id(), 1).flatMap(ofPreview -> {
            Optional<Budget.Hold> ofTenant = openByTenant.takeIfFree(project.tenant(), 1);
            if (ofTenant.isEmpty()) {
                ofPreview.close();
            }
            return ofTenant.map(ofPreview::and);
        });
    }

    /** Room to keep a body, so that it can be sent again. */
    Optional<Budget.Hold> keep(ProjectRef project, long bytes) {
        return bodies.takeIfFree(project.tenant(), HEAP_PER_KEPT_BYTE * bytes);
    }

    /** Room for what a WebSocket has read and cannot pass on yet. */
    Optional<Budget.Hold> backlog(ProjectRef project) {
        return backlogs.takeIfFree(project.tenant(), HEAP_PER_BACKLOG);
    }

    /** Half a minute's worth may come at once. */
    private static LoadingCache<String, Bucket> rates(int perMinute) {
        return Caffeine.newBuilder()
                .expireAfterAccess(Duration.ofMinutes(1))
                .build(_ -> Bucket.builder()
                        .addLimit(limit -> limit.capacity(Math.ceilDiv(perMinute, 2))
                                .refillGreedy(perMinute, Duration.ofMinutes(1)))
                        .build());
    }
}
