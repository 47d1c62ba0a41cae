package dev.pawl.core;

import dev.pawl.domain.project.Project;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The addresses that replies point to. */
public final class Links {
    private final Function<String, String> previewUrlOfLabel;
    private final @Nullable String workflowsUrl;

    /** @param temporalUiUrl blank if there is no Temporal UI to link to */
    public Links(Function<String, String> previewUrlOfLabel, String temporalUiUrl, String namespace) {
        this.previewUrlOfLabel = previewUrlOfLabel;
        this.workflowsUrl = temporalUiUrl.isBlank()
                ? null
                : temporalUiUrl.replaceFirst("/$", "") + "/namespaces/" + namespace + "/workflows/";
    }

    public static String buildPath(String project, int version) {
        return "/v1/projects/" + project + "/builds/" + version;
    }

    public String preview(Project project) {
        return site(project.previewLabel());
    }

    public String site(String label) {
        return previewUrlOfLabel.apply(label);
    }

    @Nullable
    public String workflow(String workflowId) {
        return workflowsUrl == null ? null : workflowsUrl + workflowId;
    }
}
