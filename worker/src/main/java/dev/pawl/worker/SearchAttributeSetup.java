package dev.pawl.worker;

import dev.pawl.workflows.SearchKeys;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.operatorservice.v1.AddSearchAttributesRequest;
import io.temporal.api.operatorservice.v1.ListSearchAttributesRequest;
import io.temporal.api.operatorservice.v1.OperatorServiceGrpc;
import io.temporal.client.WorkflowClient;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Registers Pawl's search attributes, without which Temporal refuses its workflows. */
final class SearchAttributeSetup {
    private static final Logger LOG = LoggerFactory.getLogger(SearchAttributeSetup.class);
    private static final long DEADLINE_SECONDS = 60;
    private static final int TRIES = 5;

    private SearchAttributeSetup() {}

    /** Of workers that start together on a new namespace, Temporal may refuse all but one. The rest look again. */
    static void ensure(WorkflowClient client) {
        for (int tries = 1; ; tries++) {
            try {
                addMissing(client);
                return;
            } catch (StatusRuntimeException e) {
                if (tries == TRIES || e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED) {
                    throw e;
                }
                LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
            }
        }
    }

    private static void addMissing(WorkflowClient client) {
        String namespace = client.getOptions().getNamespace();
        OperatorServiceGrpc.OperatorServiceBlockingStub operator = OperatorServiceGrpc.newBlockingStub(
                        client.getWorkflowServiceStubs().blockingStub().getChannel())
                .withWaitForReady()
                .withDeadlineAfter(DEADLINE_SECONDS, TimeUnit.SECONDS);
        try {
            Set<String> known = operator.listSearchAttributes(ListSearchAttributesRequest.newBuilder()
                            .setNamespace(namespace)
                            .build())
                    .getCustomAttributesMap()
                    .keySet();
            AddSearchAttributesRequest.Builder missing =
                    AddSearchAttributesRequest.newBuilder().setNamespace(namespace);
            SearchKeys.ALL.stream()
                    .filter(key -> !known.contains(key.getName()))
                    .forEach(key -> missing.putSearchAttributes(key.getName(), key.getValueType()));
            if (missing.getSearchAttributesCount() > 0) {
                operator.addSearchAttributes(missing.build());
            }
        } catch (StatusRuntimeException e) {
            Status.Code code = e.getStatus().getCode();
            if (code == Status.Code.PERMISSION_DENIED || code == Status.Code.UNIMPLEMENTED) {
                LOG.debug(
                        "Only an administrator may add search attributes here. Readiness names any that are missing.");
            } else if (code != Status.Code.ALREADY_EXISTS) {
                throw e;
            }
        }
    }
}
