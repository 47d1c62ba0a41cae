package dev.pawl.runtime;

import dev.pawl.workflows.SearchKeys;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.temporal.api.enums.v1.IndexedValueType;
import io.temporal.api.workflowservice.v1.ListWorkflowExecutionsRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.common.SearchAttributeKey;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the search attributes that the namespace lacks, without which Temporal starts none of Pawl's workflows. Temporal
 * Cloud will not list them for a worker's key, but refuses a query that names an unknown one.
 */
final class MissingSearchKeys {
    private static final Logger LOG = LoggerFactory.getLogger(MissingSearchKeys.class);
    /** Temporal Cloud allows a namespace few queries a second. */
    private static final Duration TRUSTED_FOR = Duration.ofSeconds(15);

    private static final long DEADLINE_SECONDS = 3;

    private final WorkflowClient client;
    private Instant completeAt = Instant.EPOCH;
    private volatile @Nullable String fix;

    MissingSearchKeys(WorkflowClient client) {
        this.client = client;
    }

    /** What to do about those that the last look missed. */
    Optional<String> fix() {
        return Optional.ofNullable(fix);
    }

    void look() {
        if (completeAt.plus(TRUSTED_FOR).isAfter(Instant.now())) {
            return;
        }
        List<SearchAttributeKey<?>> missing = refuses(SearchKeys.ALL)
                ? SearchKeys.ALL.stream().filter(key -> refuses(List.of(key))).toList()
                : List.of();
        if (missing.isEmpty()) {
            completeAt = Instant.now();
            fix = null;
        } else if (!fixFor(missing).equals(fix)) {
            fix = fixFor(missing);
            LOG.warn("{}", fix);
        }
    }

    private String fixFor(List<SearchAttributeKey<?>> missing) {
        return "Builds wait until Temporal has Pawl's search attributes. A worker adds them as it starts, where it may."
                + " On Temporal Cloud, run: tcld namespace search-attributes add --namespace "
                + client.getOptions().getNamespace()
                + missing.stream()
                        .map(key -> " --search-attribute " + key.getName() + (isInt(key) ? "=Int" : "=Keyword"))
                        .collect(Collectors.joining());
    }

    /** Any other failure says nothing of them: workflows start even while queries are down. */
    private boolean refuses(List<SearchAttributeKey<?>> keys) {
        String query = keys.stream()
                .map(key -> key.getName() + (isInt(key) ? " = 0" : " = 'none'"))
                .collect(Collectors.joining(" AND "));
        try {
            var _ = client.getWorkflowServiceStubs()
                    .blockingStub()
                    .withDeadlineAfter(DEADLINE_SECONDS, TimeUnit.SECONDS)
                    .listWorkflowExecutions(ListWorkflowExecutionsRequest.newBuilder()
                            .setNamespace(client.getOptions().getNamespace())
                            .setQuery(query)
                            .setPageSize(1)
                            .build());
            return false;
        } catch (StatusRuntimeException e) {
            return e.getStatus().getCode() == Status.Code.INVALID_ARGUMENT;
        }
    }

    private static boolean isInt(SearchAttributeKey<?> key) {
        return key.getValueType() == IndexedValueType.INDEXED_VALUE_TYPE_INT;
    }
}
