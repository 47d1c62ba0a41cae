package dev.pawl.runtime.restore;

import static io.temporal.api.enums.v1.WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING;
import static io.temporal.api.enums.v1.WorkflowIdConflictPolicy.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING;

import com.google.protobuf.ByteString;
import com.google.protobuf.Duration;
import dev.pawl.domain.Hashes;
import dev.pawl.store.tenant.Withdrawal;
import dev.pawl.store.upkeep.Pairing.Namespace;
import dev.pawl.workflows.client.Payloads;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.common.v1.Memo;
import io.temporal.api.common.v1.Payload;
import io.temporal.api.common.v1.WorkflowExecution;
import io.temporal.api.common.v1.WorkflowType;
import io.temporal.api.history.v1.HistoryEvent;
import io.temporal.api.sdk.v1.UserMetadata;
import io.temporal.api.taskqueue.v1.TaskQueue;
import io.temporal.api.workflow.v1.WorkflowExecutionInfo;
import io.temporal.api.workflowservice.v1.DescribeWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.GetWorkflowExecutionHistoryRequest;
import io.temporal.api.workflowservice.v1.SignalWithStartWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.StartWorkflowExecutionRequest;
import io.temporal.api.workflowservice.v1.TerminateWorkflowExecutionRequest;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One deployment's withdrawals in one namespace. They are signals to workflows that no worker runs, called pages here. An
 * open workflow outlasts the namespace's retention, costs no action, and can be read where no worker is left.
 */
record WithdrawalRecord(Namespaces namespaces, Namespace namespace, String deploymentId) {
    /** With this many in each signal, a full page stays below the size at which Temporal warns. */
    static final int MOST_AT_ONCE = 50;

    private static final int EVENTS_OF_A_PAGE = 1000;

    /** A page takes entries for up to a year, and each must then last as long as the store keeps it. */
    private static final int YEARS_OPEN = 4;

    private static final Duration OPEN_FOR = Duration.newBuilder()
            .setSeconds(TimeUnit.DAYS.toSeconds(366L * YEARS_OPEN))
            .build();
    private static final WorkflowType TYPE =
            WorkflowType.newBuilder().setName("WithdrawalRecord").build();
    private static final TaskQueue UNPOLLED =
            TaskQueue.newBuilder().setName("pawl-withdrawals").build();
    private static final UserMetadata SUMMARY = UserMetadata.newBuilder()
            .setSummary(payload("What a restore must not bring back. It needs no worker. Do not terminate it."))
            .build();
    private static final String SUCCESSOR = "successor";

    void append(List<Withdrawal> withdrawals) {
        int year = Year.now(ZoneOffset.UTC).getValue();
        int page = 0;
        while (describe(pageId(year, page)).filter(WithdrawalRecord::isFull).isPresent()) {
            page++;
        }
        var _ = namespaces
                .service()
                .signalWithStartWorkflowExecution(SignalWithStartWorkflowExecutionRequest.newBuilder()
                        .setNamespace(namespace.name())
                        .setRequestId(Hashes.randomToken())
                        .setWorkflowId(pageId(year, page))
                        .setWorkflowType(TYPE)
                        .setTaskQueue(UNPOLLED)
                        .setWorkflowExecutionTimeout(OPEN_FOR)
                        .setUserMetadata(SUMMARY)
                        .setSignalName("withdrawn")
                        .setSignalInput(Payloads.CONVERTER
                                .toPayloads(withdrawals.toArray())
                                .orElseThrow())
                        .build());
    }

    /** The ids of the pages, oldest first. */
    List<String> pages() {
        int now = Year.now(ZoneOffset.UTC).getValue();
        return IntStream.rangeClosed(now - YEARS_OPEN, now)
                .boxed()
                .flatMap(year -> Stream.iterate(0, page -> page + 1)
                        .map(page -> pageId(year, page))
                        .takeWhile(id -> describe(id).isPresent())
                        .toList()
                        .stream())
                .toList();
    }

    List<Withdrawal> read(String pageId) {
        List<Withdrawal> found = new ArrayList<>();
        ByteString next = ByteString.EMPTY;
        do {
            var part = namespaces
                    .service()
                    .getWorkflowExecutionHistory(GetWorkflowExecutionHistoryRequest.newBuilder()
                            .setNamespace(namespace.name())
                            .setExecution(WorkflowExecution.newBuilder().setWorkflowId(pageId))
                            .setNextPageToken(next)
                            .build());
            for (HistoryEvent event : part.getHistory().getEventsList()) {
                event.getWorkflowExecutionSignaledEventAttributes()
                        .getInput()
                        .getPayloadsList()
                        .forEach(payload -> found.add(value(payload, Withdrawal.class)));
            }
            next = part.getNextPageToken();
        } while (!next.isEmpty());
        return found;
    }

    /** The namespace in which a restored database has gone on with this record. */
    Optional<Namespace> successor() {
        return describe(id(SUCCESSOR))
                .filter(WithdrawalRecord::isOpen)
                .map(pointer -> value(pointer.getMemo().getFieldsOrThrow(SUCCESSOR), Namespace.class));
    }

    void setSuccessor(Namespace successor) {
        var _ = namespaces
                .service()
                .startWorkflowExecution(StartWorkflowExecutionRequest.newBuilder()
                        .setNamespace(namespace.name())
                        .setRequestId(Hashes.randomToken())
                        .setWorkflowId(id(SUCCESSOR))
                        .setWorkflowIdConflictPolicy(WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING)
                        .setWorkflowType(TYPE)
                        .setTaskQueue(UNPOLLED)
                        .setWorkflowExecutionTimeout(OPEN_FOR)
                        .setUserMetadata(SUMMARY)
                        .setMemo(Memo.newBuilder().putFields(SUCCESSOR, payload(successor)))
                        .build());
    }

    void disownSuccessor() {
        if (successor().isPresent()) {
            var _ = namespaces
                    .service()
                    .terminateWorkflowExecution(TerminateWorkflowExecutionRequest.newBuilder()
                            .setNamespace(namespace.name())
                            .setWorkflowExecution(WorkflowExecution.newBuilder().setWorkflowId(id(SUCCESSOR)))
                            .setReason("The original database still runs, so its copy was a rehearsal")
                            .build());
        }
    }

    private String pageId(int year, int page) {
        return id(year + "-" + page);
    }

    private String id(String ending) {
        return "pawl-withdrawals-" + deploymentId + "-" + ending;
    }

    private Optional<WorkflowExecutionInfo> describe(String workflowId) {
        try {
            return Optional.of(namespaces
                    .service()
                    .describeWorkflowExecution(DescribeWorkflowExecutionRequest.newBuilder()
                            .setNamespace(namespace.name())
                            .setExecution(WorkflowExecution.newBuilder().setWorkflowId(workflowId))
                            .build())
                    .getWorkflowExecutionInfo());
        } catch (StatusRuntimeException e) {
            if (e.getStatus().getCode() == Status.Code.NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** A new run under the id of a closed page would hide it. */
    private static boolean isFull(WorkflowExecutionInfo page) {
        return page.getHistoryLength() >= EVENTS_OF_A_PAGE || !isOpen(page);
    }

    private static boolean isOpen(WorkflowExecutionInfo workflow) {
        return workflow.getStatus() == WORKFLOW_EXECUTION_STATUS_RUNNING;
    }

    private static Payload payload(Object value) {
        return Payloads.CONVERTER.toPayload(value).orElseThrow();
    }

    private static <T> T value(Payload payload, Class<T> type) {
        return Payloads.CONVERTER.fromPayload(payload, type, type);
    }
}
