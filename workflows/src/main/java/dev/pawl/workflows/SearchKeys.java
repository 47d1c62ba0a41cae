package dev.pawl.workflows;

import dev.pawl.domain.BuildStatus;
import dev.pawl.domain.ErrorCode;
import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Wire;
import io.temporal.common.SearchAttributeKey;
import io.temporal.common.SearchAttributes;
import io.temporal.workflow.Workflow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What operators can filter workflows by. */
public final class SearchKeys {
    public static final SearchAttributeKey<String> TENANT = SearchAttributeKey.forKeyword("PawlTenant");
    public static final SearchAttributeKey<String> PROJECT = SearchAttributeKey.forKeyword("PawlProject");
    private static final SearchAttributeKey<Long> VERSION = SearchAttributeKey.forLong("PawlVersion");
    private static final SearchAttributeKey<String> STATUS = SearchAttributeKey.forKeyword("PawlStatus");
    private static final SearchAttributeKey<String> ERROR_CODE = SearchAttributeKey.forKeyword("PawlErrorCode");
    private static final SearchAttributeKey<String> SANDBOX = SearchAttributeKey.forKeyword("PawlSandbox");

    public static final List<SearchAttributeKey<?>> ALL =
            List.of(TENANT, PROJECT, VERSION, STATUS, ERROR_CODE, SANDBOX);

    private SearchKeys() {}

    public static SearchAttributes ofProject(ProjectRef project) {
        return naming(project).build();
    }

    static SearchAttributes ofBuild(Work build) {
        SearchAttributes.Builder attributes = naming(build.project())
                .set(VERSION, (long) build.version())
                .set(STATUS, Wire.name(BuildStatus.RUNNING));
        if (build.kind() == Work.Kind.ITERATE) {
            attributes.set(SANDBOX, build.sandboxId());
        }
        return attributes.build();
    }

    static void setSandbox(String sandboxId) {
        if (!sandboxId.equals(Workflow.getTypedSearchAttributes().get(SANDBOX))) {
            Workflow.upsertTypedSearchAttributes(SANDBOX.valueSet(sandboxId));
        }
    }

    static void setOutcome(BuildStatus status, @Nullable ErrorCode code) {
        if (code == null) {
            Workflow.upsertTypedSearchAttributes(STATUS.valueSet(Wire.name(status)));
        } else {
            Workflow.upsertTypedSearchAttributes(STATUS.valueSet(Wire.name(status)), ERROR_CODE.valueSet(code.name()));
        }
    }

    private static SearchAttributes.Builder naming(ProjectRef project) {
        return SearchAttributes.newBuilder().set(TENANT, project.tenant()).set(PROJECT, project.name());
    }
}
