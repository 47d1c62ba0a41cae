package dev.pawl.dev.e2e;

import static dev.pawl.dev.e2e.Life.sandboxId;

import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.SandboxInfo;
import dev.pawl.e2b.local.Fault;
import dev.pawl.e2b.local.Operation;
import dev.pawl.e2b.local.Script;
import dev.pawl.workflows.cleanup.CleanupReport;
import dev.pawl.workflows.cleanup.CleanupRules;
import dev.pawl.workflows.cleanup.Sweep;
import dev.pawl.workflows.cleanup.Swept;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** For tests that script E2B's faults or limits for all sandboxes, or wait for a time limit. They have their own stack. */
@Timeout(240)
public abstract class OnShortLimits {
    public static final Duration LEASE = Duration.ofSeconds(12);
    public static final Duration REQUEST_LIMIT = Duration.ofSeconds(5);

    private static Stack started;

    public final Stack stack = stack();
    public final Script script = stack.e2b().script();
    public final E2bClient e2b = stack.bean(E2bClient.class);
    public final WorkflowClient temporal = stack.bean(WorkflowClient.class);

    private static synchronized Stack stack() {
        if (started == null) {
            started = Stack.start(Map.of(
                    "pawl.sandbox-lease", LEASE.toString(),
                    "pawl.request-limit", REQUEST_LIMIT.toString(),
                    "pawl.install-limit", "2s",
                    "pawl.evict-after", "1s",
                    "pawl.layers", "false",
                    // Cleanup must not hide a leak.
                    "pawl.cleanup.every", "3650d"));
            Runtime.getRuntime().addShutdownHook(new Thread(started::close));
        }
        return started;
    }

    @AfterEach
    public void resetE2b() {
        script.reset();
        stack.e2b().sandboxIds().forEach(e2b::kill);
    }

    /** Lets the last attempt at a call time out. The others fail at once, to save time. */
    public void timeOut(Operation operation, int attempts) {
        script.times(attempts - 1, operation, Fault.status(503))
                .once(operation, Fault.stall(REQUEST_LIMIT.plusSeconds(2)));
    }

    public SandboxInfo atE2b(String sandboxId) {
        return e2b.get(sandboxId).orElseThrow();
    }

    /** Rules under which every leftover is old enough, and every paused sandbox and log is not. */
    public static CleanupRules rules(boolean dryRun, int maxSandboxes) {
        Duration day = Duration.ofDays(1);
        return new CleanupRules(dryRun, maxSandboxes, 1000, Duration.ZERO, day, day, day);
    }

    public CleanupReport cleanUp(CleanupRules rules) {
        return Cleanups.run(temporal, rules);
    }

    public List<String> sweptBy(Sweep sweep, CleanupRules rules) {
        return cleanUp(rules).of(sweep).map(Swept::examples).orElse(List.of());
    }
}
