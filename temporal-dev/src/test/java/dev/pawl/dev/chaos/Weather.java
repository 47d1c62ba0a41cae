package dev.pawl.dev.chaos;

import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.ReceivedRequest;
import dev.pawl.e2b.local.Script;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Gives E2B a fault every second or so, for any kind of request that Pawl makes, and keeps all requests. */
final class Weather implements AutoCloseable {
    static final Map<String, Fault> FAULTS = Map.of(
            "429", Fault.status(429),
            "500", Fault.status(500),
            "503", Fault.noCapacity(),
            "dropped reply", Fault.dropReply(),
            "lost sandbox", Fault.destroySandbox());

    private static final List<String> EVERYDAY = List.of("429", "500", "503", "dropped reply");
    private static final List<Operation> OPERATIONS = List.of(
            Operation.CREATE,
            Operation.GET,
            Operation.LIST,
            Operation.KILL,
            Operation.SET_TIMEOUT,
            Operation.PAUSE,
            Operation.CONNECT,
            Operation.RESUME,
            Operation.START,
            Operation.UPLOAD,
            Operation.DOWNLOAD,
            Operation.PREVIEW);
    private static final List<Operation> IN_EACH_BUILD = List.of(Operation.START, Operation.UPLOAD, Operation.PREVIEW);
    private static final int CHANGES_PER_LOSS = 30;

    final List<ReceivedRequest> requests = new ArrayList<>();
    final Map<String, Integer> delivered = new TreeMap<>();

    final Map<String, Instant> destroyed = new HashMap<>();
    private final Script script;
    private final Random random;
    private final Map<Operation, String> armed = new EnumMap<>(Operation.class);
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private int changes;

    Weather(Script script, Random random) {
        this.script = script;
        this.random = random;
        clock.scheduleWithFixedDelay(this::change, 1, 1, TimeUnit.SECONDS);
    }

    /** With the script locked, each request falls plainly before or after a fault is armed. */
    private void change() {
        synchronized (script) {
            collect();
            if (clock.isShutdown()) {
                return;
            }
            // Each kind comes early, so that a short run meets them all.
            String owed = FAULTS.keySet().stream()
                    .sorted()
                    .filter(fault -> !delivered.containsKey(fault) && !armed.containsValue(fault))
                    .findFirst()
                    .orElse(++changes % CHANGES_PER_LOSS == 0 ? "lost sandbox" : "");
            Operation operation = pick(owed.isEmpty() ? OPERATIONS : IN_EACH_BUILD);
            String fault = owed.isEmpty() ? pick(EVERYDAY) : owed;
            if (armed.putIfAbsent(operation, fault) == null) {
                script.once(operation, FAULTS.get(fault));
            }
        }
    }

    private void collect() {
        for (ReceivedRequest request : script.requests()) {
            requests.add(request);
            String fault = armed.remove(request.operation());
            if (fault != null) {
                delivered.merge(fault, 1, Integer::sum);
            }
            if ("lost sandbox".equals(fault)) {
                destroyed.putIfAbsent(request.sandboxId(), Instant.now());
            }
        }
        script.clearRequests();
    }

    boolean hasDeliveredAll() {
        synchronized (script) {
            return delivered.keySet().equals(FAULTS.keySet());
        }
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Ends the faults, and takes in the requests up to now. */
    @Override
    public void close() {
        synchronized (script) {
            clock.shutdown();
            collect();
            armed.clear();
            script.reset();
        }
    }
}
