package dev.pawl.workflows;

import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.workflows.preview.ProjectWork;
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

    public static SearchAttributes ofBuild(ProjectWork build) {
        SearchAttributes.Builder attributes = naming(build.project())
                .set(VERSION, (long) build.version())
                .set(STATUS, WireNames.name(BuildStatus.RUNNING));
        if (build.kind() == ProjectWork.Kind.ITERATE) {
            attributes.set(SANDBOX, build.sandboxId());
        }
        return attributes.build();
    }

    public static void setSandbox(String sandboxId) {
        if (!sandboxId.equals(Workflow.getTypedSearchAttributes().get(SANDBOX))) {
            Workflow.upsertTypedSearchAttributes(SANDBOX.valueSet(sandboxId));
        }
    }

    public static void setOutcome(BuildStatus status, @Nullable ErrorCode code) {
        if (code == null) {
            Workflow.upsertTypedSearchAttributes(STATUS.valueSet(WireNames.name(status)));
        } else {
            Workflow.upsertTypedSearchAttributes(
                    STATUS.valueSet(WireNames.name(status)), ERROR_CODE.valueSet(code.name()));
        }
    }

    private static SearchAttributes.Builder naming(ProjectRef project) {
        return SearchAttributes.newBuilder().set(TENANT, project.tenant()).set(PROJECT, project.name());
    }
}
