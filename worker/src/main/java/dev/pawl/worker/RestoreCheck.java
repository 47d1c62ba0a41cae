package dev.pawl.worker;

import dev.pawl.store.command.Commands;
import dev.pawl.store.project.Projects;
import dev.pawl.store.upkeep.RestoreRecovery;
import dev.pawl.workflows.SearchKeys;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionMetadata;
import io.temporal.common.SearchAttributes;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Before the worker takes any work, finds out whether the database was restored or Temporal is new to it. */
record RestoreCheck(
        RestoreRecovery recovery, Projects projects, Commands commands, WorkflowClient temporal, String consent)
        implements SmartInitializingSingleton {
    private static final Logger LOG = LoggerFactory.getLogger(RestoreCheck.class);
    private static final int NEWEST_WORKFLOWS = 200;
    private static final Pattern BUILD_OR_COMMAND = Pattern.compile("(.+)\\.([vc])([0-9]{1,9})");

    @Override
    public void afterSingletonsInstantiated() {
        if (recovery.pairWith(namespaceId(), this::ranUnknownWork, consent)) {
            LOG.warn(
                    "The database was restored, or the Temporal namespace is new to it."
                            + " Its sandboxes are dropped, and its unfinished builds run again. {}",
                    RestoreRecovery.UNDONE);
        }
    }

    /** Unlike its name, this differs on a server that was wiped. */
    private String namespaceId() {
        return temporal.getWorkflowServiceStubs()
                .blockingStub()
                .withWaitForReady()
                .withDeadlineAfter(1, TimeUnit.MINUTES)
                .describeNamespace(DescribeNamespaceRequest.newBuilder()
                        .setNamespace(temporal.getOptions().getNamespace())
                        .build())
                .getNamespaceInfo()
                .getId();
    }

    private boolean ranUnknownWork(Instant since) {
        return temporal.listExecutions("WorkflowType IN ('BuildWorkflow', 'IterationWorkflow', 'CommandWorkflow')"
                        + " AND StartTime > '" + since + "'")
                .limit(NEWEST_WORKFLOWS)
                .anyMatch(this::isUnknown);
    }

    /** A build or a command is stored before its workflow starts, and stays as long as its project. */
    private boolean isUnknown(WorkflowExecutionMetadata workflow) {
        Matcher id = BUILD_OR_COMMAND.matcher(workflow.getExecution().getWorkflowId());
        SearchAttributes keys = workflow.getTypedSearchAttributes();
        if (!id.matches()) {
            return false;
        }
        int number = Integer.parseInt(id.group(3));
        return projects.byName(
                        Objects.toString(keys.get(SearchKeys.TENANT), ""),
                        Objects.toString(keys.get(SearchKeys.PROJECT), ""))
                .filter(project -> project.ref().workflowId().equals(id.group(1)))
                .filter(project -> id.group(2).equals("v")
                        ? number > project.headVersion()
                        : commands.get(project.id(), number).isEmpty())
                .isPresent();
    }
}
