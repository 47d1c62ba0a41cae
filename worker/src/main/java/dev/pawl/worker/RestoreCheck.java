package dev.pawl.worker;

import dev.pawl.runtime.restore.RestoreWatch;
import dev.pawl.runtime.restore.Restores;
import dev.pawl.store.command.Commands;
import dev.pawl.store.project.Projects;
import dev.pawl.store.upkeep.Pairing;
import dev.pawl.workflows.SearchKeys;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionMetadata;
import io.temporal.common.SearchAttributes;
import java.time.Instant;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;

/** Before the worker takes any work, finds out whether the database was restored or Temporal is new to it. */
record RestoreCheck(
        Restores restores,
        RestoreWatch watch,
        Projects projects,
        Commands commands,
        WorkflowClient temporal,
        String consent)
        implements SmartInitializingSingleton {
    private static final Logger LOG = LoggerFactory.getLogger(RestoreCheck.class);

    /** Consent to every recovery, for a stack that owns both its database and its Temporal. */
    private static final String ALWAYS = "always";

    private static final int NEWEST_WORKFLOWS = 200;
    private static final Pattern BUILD_OR_COMMAND = Pattern.compile("(.+)\\.([vc])([0-9]{1,9})");

    @Override
    public void afterSingletonsInstantiated() {
        Pairing.Namespace now = restores.namespaces().awaitOwn();
        Pairing known = restores.recovery().pairing();
        if (known.fits(now) && !ranUnknownWork(known.since()) && !restores.isBehind(now)) {
            restores.recovery().confirm(now);
            return;
        }
        Restores.Trail trail = restores.trail(known);
        // The worker may just be misconfigured, and would then drop the sandboxes of a live cluster.
        if (!known.isNew() && !consent.equals(ALWAYS) && !consent.strip().equals(restores.code(known, now, trail))) {
            throw new IllegalStateException(restores.advice(known, now, trail));
        }
        if (restores.pair(known, now, trail)) {
            LOG.warn(
                    "The database was restored, or the Temporal namespace is new to it."
                            + " Its sandboxes are dropped, and its unfinished builds run again. {}",
                    trail.whole() ? "What was withdrawn since the backup stays so." : Restores.RECORD_LOST);
        }
        watch.look();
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
