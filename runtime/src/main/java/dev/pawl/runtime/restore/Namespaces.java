package dev.pawl.runtime.restore;

import dev.pawl.store.upkeep.Pairing.Namespace;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.NamespaceState;
import io.temporal.api.namespace.v1.NamespaceInfo;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.api.workflowservice.v1.WorkflowServiceGrpc.WorkflowServiceBlockingStub;
import io.temporal.client.WorkflowClient;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The namespaces of the Temporal service that this process is connected to. */
public record Namespaces(WorkflowClient client) {
    private static final long DEADLINE_SECONDS = 10;

    /** Any other failure may pass, and so says nothing of whether a namespace is there. */
    private static final Set<Status.Code> OUT_OF_REACH = Set.of(
            Status.Code.NOT_FOUND,
            Status.Code.PERMISSION_DENIED,
            Status.Code.UNAUTHENTICATED,
            Status.Code.INVALID_ARGUMENT,
            Status.Code.UNIMPLEMENTED);

    Namespace own() {
        return describe(service(), named(client.getOptions().getNamespace()));
    }

    /** The same, but it waits for a server that is still starting. */
    public Namespace awaitOwn() {
        return describe(
                service().withWaitForReady().withDeadlineAfter(1, TimeUnit.MINUTES),
                named(client.getOptions().getNamespace()));
    }

    /** The namespace with this id, or else the one that has its name now. */
    Optional<Namespace> find(Namespace wanted) {
        return find(DescribeNamespaceRequest.newBuilder().setId(wanted.id()).build())
                .or(() -> wanted.name().isEmpty() ? Optional.empty() : find(named(wanted.name())));
    }

    /** For one call. Unlike the client, it neither retries nor waits out an outage. */
    WorkflowServiceBlockingStub service() {
        return client.getWorkflowServiceStubs().blockingStub().withDeadlineAfter(DEADLINE_SECONDS, TimeUnit.SECONDS);
    }

    private Optional<Namespace> find(DescribeNamespaceRequest request) {
        try {
            return Optional.of(service().describeNamespace(request).getNamespaceInfo())
                    .filter(found -> found.getState() != NamespaceState.NAMESPACE_STATE_DELETED)
                    .map(Namespaces::of);
        } catch (StatusRuntimeException e) {
            if (OUT_OF_REACH.contains(e.getStatus().getCode())) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private static DescribeNamespaceRequest named(String name) {
        return DescribeNamespaceRequest.newBuilder().setNamespace(name).build();
    }

    private static Namespace describe(WorkflowServiceBlockingStub service, DescribeNamespaceRequest request) {
        return of(service.describeNamespace(request).getNamespaceInfo());
    }

    private static Namespace of(NamespaceInfo found) {
        return new Namespace(found.getId(), found.getName());
    }
}
