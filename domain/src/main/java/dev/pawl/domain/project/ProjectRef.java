package dev.pawl.domain.project;

import dev.pawl.domain.Refusal;
import java.util.regex.Pattern;

/** Names a project. The id tells it from an earlier project of the same name. */
public record ProjectRef(String id, String tenant, String name) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");

    public static String checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new Refusal(
                    Refusal.Code.INVALID_NAME,
                    "A name has 1 to 128 letters, digits, dots, hyphens and underscores, and starts with a letter or digit.");
        }
        return name;
    }

    public String workflowId() {
        return tenant + "." + name + "." + id.substring(0, 8);
    }

    public String workspaceWorkflowId() {
        return workflowId() + ".workspace";
    }

    public String commandWorkflowId(int command) {
        return workflowId() + ".c" + command;
    }

    public String buildWorkflowId(int version) {
        return workflowId() + ".v" + version;
    }
}
