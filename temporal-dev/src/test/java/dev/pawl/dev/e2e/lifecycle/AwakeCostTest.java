package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Stack;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Counts what Temporal Cloud bills: each heartbeat that reaches it, each timer, and each task with local activities. */
@Tag("full")
@Timeout(240)
class AwakeCostTest {
    private static final double HOUR_MILLIS = Duration.ofHours(1).toMillis();
    /** A timer, and the look at the store that follows it. */
    private static final int ACTIONS_PER_WAIT = 2;

    private final WorkflowClient temporal = Stack.shared().bean(WorkflowClient.class);

    @Test
    void aProjectWhosePreviewAndWorkspaceAreAwakeCostsUnder200ActionsAnHour() {
        try (App app = Life.live(Stack.shared(), "awake")) {
            App.assertStatus(
                    app.call("POST", "/commands", Map.of("command", "true")).json(), "completed");
            String project = app.stored().ref().workflowId();
            List<String> workflows = List.of(project, app.stored().ref().workspaceWorkflowId());
            long firstBeat = soon().during(Duration.ofSeconds(3)).until(() -> lastBeat(project), at -> at > 0);
            List<HistoryEvent> timers = workflows.stream().map(this::lastEvent).toList();

            long nextBeat = soon().until(
                            () -> {
                                Life.assertServes(app, "one");
                                return lastBeat(project);
                            },
                            at -> at > firstBeat);

            assertThat(workflows)
                    .map(this::lastEvent)
                    .as("visits start nothing")
                    .isEqualTo(timers);
            assertThat(timers).allMatch(HistoryEvent::hasTimerStartedEventAttributes);
            double actions = HOUR_MILLIS / (nextBeat - firstBeat)
                    + timers.stream()
                            .map(timer -> timer.getTimerStartedEventAttributes().getStartToFireTimeout())
                            .mapToDouble(wait -> ACTIONS_PER_WAIT * HOUR_MILLIS / Durations.toMillis(wait))
                            .sum();
            // The rest is for the hourly pause and resume on E2B's smallest plan.
            assertThat(actions).isBetween(100.0, 160.0);
        }
    }

    private long lastBeat(String workflowId) {
        return temporal
                .newUntypedWorkflowStub(workflowId)
                .describe()
                .getRawDescription()
                .getPendingActivitiesList()
                .stream()
                .mapToLong(watcher -> Timestamps.toMillis(watcher.getLastHeartbeatTime()))
                .sum();
    }

    private HistoryEvent lastEvent(String workflowId) {
        return temporal.fetchHistory(workflowId).getLastEvent();
    }
}
