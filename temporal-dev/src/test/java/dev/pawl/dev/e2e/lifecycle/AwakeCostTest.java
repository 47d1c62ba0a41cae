package dev.pawl.dev.e2e.lifecycle;

import static dev.pawl.dev.e2e.Life.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Life;
import dev.pawl.dev.e2e.Reply;
import dev.pawl.dev.e2e.Shell;
import dev.pawl.dev.e2e.Stack;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.client.WorkflowClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import okhttp3.Request;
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

    /** The rest of 200 is for the hourly pause and resume on E2B's smallest plan. */
    private static final double MOST_ACTIONS = 170;

    private static final String EDITOR = """
            node -e "require('http').createServer((request, response) => {
              if (request.url === '/save') require('fs').writeFileSync('notes.txt', 'edited');
              response.end();
            }).listen(process.env.PORT)"
            """;

    private final WorkflowClient temporal = Stack.shared().bean(WorkflowClient.class);

    @Test
    void aProjectWhosePreviewAndWorkspaceAreAwakeCostsUnder200ActionsAnHour() {
        try (App app = Life.live(Stack.shared(), "awake")) {
            new Shell(app).run("true");
            List<String> workflows = workflowsOf(app);
            String project = workflows.getFirst();
            long firstBeat = soon().during(Duration.ofSeconds(3)).until(() -> lastBeat(project), at -> at > 0);
            List<HistoryEvent> timers = lastEvents(workflows);
            long nextBeat = soon().until(
                            () -> {
                                Life.assertServes(app, "one");
                                return lastBeat(project);
                            },
                            at -> at > firstBeat);

            assertThat(lastEvents(workflows)).as("visits start nothing").isEqualTo(timers);
            assertThat(HOUR_MILLIS / (nextBeat - firstBeat) + actionsOf(timers)).isBetween(100.0, MOST_ACTIONS);
        }
    }

    @Test
    void soDoesOneWhoseWorkspaceRunsAServiceAndSavesItsEdits() {
        try (App app = Life.live(Stack.shared(), "serving")) {
            Shell shell = new Shell(app);
            shell.call(
                    "PATCH",
                    "",
                    Map.of("services", List.of(Map.of("name", "editor", "command", EDITOR, "port", 6060))));
            shell.run("true");
            List<String> workflows = workflowsOf(app);
            String workspace = workflows.getLast();
            long beat = soon().during(Duration.ofSeconds(3)).until(() -> lastBeat(workspace), at -> at > 0);
            List<HistoryEvent> timers = lastEvents(workflows);
            double actions = actionsOf(timers)
                    + workflows.stream().mapToDouble(this::beatsAnHour).sum();
            long scheduled = activitiesOf(workspace);
            int head = app.stored().headVersion();

            Reply.to(new Request.Builder()
                    .url(app.project().at("/settings/services/0/url").asString() + "/save"));
            soon().atMost(App.PATIENCE).until(() -> app.stored().headVersion() > head);
            App.assertStatus(app.verdict(head + 1), "ready");

            assertThat(shell.file("notes.txt")).isEqualTo("edited");
            assertThat(activitiesOf(workspace)).as("the watcher saved it").isEqualTo(scheduled);
            assertThat(lastBeat(workspace)).isEqualTo(beat);
            assertThat(actions).isBetween(150.0, MOST_ACTIONS);
            assertThat(shell.stdout("cat notes.txt")).isEqualTo("edited");
        }
    }

    private static List<String> workflowsOf(App app) {
        return List.of(app.stored().ref().workflowId(), app.stored().ref().workspaceWorkflowId());
    }

    private static double actionsOf(List<HistoryEvent> timers) {
        assertThat(timers).allMatch(HistoryEvent::hasTimerStartedEventAttributes);
        return timers.stream()
                .map(timer -> timer.getTimerStartedEventAttributes().getStartToFireTimeout())
                .mapToDouble(wait -> ACTIONS_PER_WAIT * HOUR_MILLIS / Durations.toMillis(wait))
                .sum();
    }

    /** A watcher beats when four fifths of its timeout are over, which the first test measures. */
    private double beatsAnHour(String workflowId) {
        return temporal.fetchHistory(workflowId).getEvents().stream()
                .map(HistoryEvent::getActivityTaskScheduledEventAttributes)
                .filter(activity -> activity.getActivityType().getName().startsWith("Watch"))
                .mapToDouble(watcher -> HOUR_MILLIS / (0.8 * Durations.toMillis(watcher.getHeartbeatTimeout())))
                .max()
                .orElseThrow();
    }

    private long activitiesOf(String workflowId) {
        return temporal.fetchHistory(workflowId).getEvents().stream()
                .filter(HistoryEvent::hasActivityTaskScheduledEventAttributes)
                .count();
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

    private List<HistoryEvent> lastEvents(List<String> workflows) {
        return workflows.stream()
                .map(id -> temporal.fetchHistory(id).getLastEvent())
                .toList();
    }
}
