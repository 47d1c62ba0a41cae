package dev.pawl.worker;

import dev.pawl.workflows.cleanup.CleanupWorkflow;
import dev.pawl.workflows.preview.ProjectWorkflow;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.schedules.Schedule;
import io.temporal.client.schedules.ScheduleActionStartWorkflow;
import io.temporal.client.schedules.ScheduleAlreadyRunningException;
import io.temporal.client.schedules.ScheduleClient;
import io.temporal.client.schedules.ScheduleClientOptions;
import io.temporal.client.schedules.ScheduleIntervalSpec;
import io.temporal.client.schedules.ScheduleOptions;
import io.temporal.client.schedules.SchedulePolicy;
import io.temporal.client.schedules.ScheduleSpec;
import io.temporal.client.schedules.ScheduleUpdate;
import java.util.List;

/** Registers the cleanup's Schedule, or brings it in line with the properties. One that an operator paused stays so. */
final class CleanupSchedule {
    private CleanupSchedule() {}

    static void ensure(WorkflowClient client, CleanupProperties properties) {
        ScheduleClient schedules = ScheduleClient.newInstance(
                client.getWorkflowServiceStubs(),
                ScheduleClientOptions.newBuilder()
                        .setNamespace(client.getOptions().getNamespace())
                        .setDataConverter(client.getOptions().getDataConverter())
                        .build());
        Schedule wanted = schedule(properties);
        try {
            schedules.createSchedule(
                    CleanupWorkflow.SCHEDULE_ID,
                    wanted,
                    ScheduleOptions.newBuilder().build());
        } catch (ScheduleAlreadyRunningException registered) {
            schedules
                    .getHandle(CleanupWorkflow.SCHEDULE_ID)
                    .update(current -> new ScheduleUpdate(Schedule.newBuilder(wanted)
                            .setState(current.getDescription().getSchedule().getState())
                            .build()));
        }
    }

    private static Schedule schedule(CleanupProperties properties) {
        return Schedule.newBuilder()
                .setAction(ScheduleActionStartWorkflow.newBuilder()
                        .setWorkflowType(CleanupWorkflow.class)
                        .setArguments(properties.rules())
                        .setOptions(WorkflowOptions.newBuilder()
                                .setWorkflowId(CleanupWorkflow.SCHEDULE_ID)
                                .setTaskQueue(ProjectWorkflow.TASK_QUEUE)
                                // The SDK cannot read back a Schedule that has a summary and no details.
                                .setStaticDetails("The worker's `pawl.cleanup.*` properties set the input.")
                                .setStaticSummary(
                                        properties.dryRun()
                                                ? "Report what was left behind (dry run)"
                                                : "Remove what was left behind")
                                .build())
                        .build())
                .setSpec(ScheduleSpec.newBuilder()
                        .setIntervals(List.of(new ScheduleIntervalSpec(properties.every())))
                        .build())
                // After an outage, one run makes up for all that were missed.
                .setPolicy(SchedulePolicy.newBuilder()
                        .setCatchupWindow(properties.every())
                        .build())
                .build();
    }
}
