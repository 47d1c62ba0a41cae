package dev.pawl.e2b.local;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes how a running server behaves, and tells what it was asked. Safe to use from any thread. */
public final class Script {
    private static final int REMEMBERED_REQUESTS = 10_000;
    private static final long REMEMBERED_CHARACTERS = 32L << 20;

    private final PlanLimits configuredLimits;
    private final List<Rule> rules = new ArrayList<>();
    private final Map<Operation, Duration> latencies = new EnumMap<>(Operation.class);
    private final Deque<ReceivedRequest> requests = new ArrayDeque<>();
    private long characters;
    private PlanLimits limits;
    private Duration roundTrip = Duration.ZERO;
    private Duration listingLag = Duration.ZERO;
    private boolean idempotencyKeys;
    private UUID templateBuild = new UUID(0, 0);

    Script(PlanLimits limits) {
        this.configuredLimits = limits;
        this.limits = limits;
    }

    /** Gives the fault to the next request of this kind. Faults for one operation apply in the order given. */
    public Script once(Operation operation, Fault fault) {
        return times(1, operation, fault);
    }

    public synchronized Script times(int count, Operation operation, Fault fault) {
        if (count > 0) {
            rules.add(new Rule(operation, null, fault, count));
        }
        return this;
    }

    public Script always(Operation operation, Fault fault) {
        return times(Integer.MAX_VALUE, operation, fault);
    }

    /** As for an unpaid bill: the team may only look and delete, and its running sandboxes still serve. */
    public Script blockTeam() {
        Stream.of(
                        Operation.CREATE,
                        Operation.CONNECT,
                        Operation.RESUME,
                        Operation.SET_TIMEOUT,
                        Operation.PAUSE,
                        Operation.SNAPSHOT)
                .forEach(operation -> always(operation, Fault.status(403, "team is blocked", null)));
        return this;
    }

    /** Gives the fault to every such request for one sandbox. */
    public synchronized Script always(Operation operation, String sandboxId, Fault fault) {
        rules.add(new Rule(operation, sandboxId, fault, Integer.MAX_VALUE));
        return this;
    }

    public synchronized Script clearFaults() {
        rules.clear();
        return this;
    }

    public synchronized Script limits(PlanLimits value) {
        limits = value;
        return this;
    }

    public synchronized PlanLimits limits() {
        return limits;
    }

    /** Delays every request, previews included. */
    public synchronized Script roundTrip(Duration delay) {
        roundTrip = delay;
        return this;
    }

    /** Delays one kind of request, on top of the round trip. */
    public synchronized Script latency(Operation operation, Duration delay) {
        latencies.put(operation, delay);
        return this;
    }

    /** Leaves sandboxes out of the list until they are this old. */
    public synchronized Script listingLag(Duration lag) {
        listingLag = lag;
        return this;
    }

    public synchronized Duration listingLag() {
        return listingLag;
    }

    /** Makes create honour {@code Idempotency-Key}, which it otherwise ignores. */
    public synchronized Script idempotencyKeys(boolean honoured) {
        idempotencyKeys = honoured;
        return this;
    }

    public synchronized boolean idempotencyKeys() {
        return idempotencyKeys;
    }

    /** Gives every template a new build id, as if it had been built again. */
    public synchronized Script rebuildTemplates() {
        templateBuild = UUID.randomUUID();
        return this;
    }

    public synchronized UUID templateBuild() {
        return templateBuild;
    }

    /** The latest 10,000 requests that passed authentication, oldest first. */
    public synchronized List<ReceivedRequest> requests() {
        return List.copyOf(requests);
    }

    public List<ReceivedRequest> requests(Operation operation) {
        return requests().stream()
                .filter(request -> request.operation() == operation)
                .toList();
    }

    public synchronized Script clearRequests() {
        requests.clear();
        characters = 0;
        return this;
    }

    /** Returns to the configured behaviour and forgets all requests. */
    public synchronized Script reset() {
        latencies.clear();
        return clearFaults()
                .clearRequests()
                .limits(configuredLimits)
                .roundTrip(Duration.ZERO)
                .listingLag(Duration.ZERO)
                .idempotencyKeys(false);
    }

    public synchronized Duration delay(Operation operation) {
        return roundTrip.plus(latencies.getOrDefault(operation, Duration.ZERO));
    }

    /** Records the request and returns the fault that it is due. */
    public synchronized @Nullable Fault receive(ReceivedRequest request) {
        requests.add(request);
        characters += request.body().length();
        while (requests.size() > REMEMBERED_REQUESTS || characters > REMEMBERED_CHARACTERS) {
            characters -= requests.remove().body().length();
        }
        Rule rule =
                rules.stream().filter(each -> each.matches(request)).findFirst().orElse(null);
        if (rule == null) {
            return null;
        }
        if (--rule.remaining == 0) {
            rules.remove(rule);
        }
        return rule.fault;
    }

    private static final class Rule {
        private final Operation operation;
        private final @Nullable String sandboxId;
        private final Fault fault;
        private int remaining;

        Rule(Operation operation, @Nullable String sandboxId, Fault fault, int remaining) {
            this.operation = operation;
            this.sandboxId = sandboxId;
            this.fault = fault;
            this.remaining = remaining;
        }

        boolean matches(ReceivedRequest request) {
            return operation == request.operation() && (sandboxId == null || sandboxId.equals(request.sandboxId()));
        }
    }
}
