package dev.pawl.worker;

import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.runtime.LogFields;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.preview.ProjectWork;
import dev.pawl.workflows.workspace.WorkspaceWork;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a workflow or an activity is about, read from its first argument.
 *
 * @param version that of the build if there is one, so that a rollback is found with the version that caused it
 * @param sandbox the key of the sandbox's record, or empty
 * @param inBuild whether the work comes before that version's verdict
 */
record WorkSubject(
        @Nullable ProjectRef project, int version, String sandbox, boolean inBuild, Step.@Nullable Name step) {
    private static final Set<ProjectWork.Kind> BUILDS =
            Set.of(ProjectWork.Kind.BUILD, ProjectWork.Kind.ITERATE, ProjectWork.Kind.ABANDON);
    private static final Map<String, Step.Name> STEPS = Map.of(
            "CreateSandbox", Step.Name.CREATE_SANDBOX,
            "ResumeSandbox", Step.Name.CREATE_SANDBOX,
            "WriteFiles", Step.Name.WRITE_FILES,
            "Install", Step.Name.INSTALL,
            "Start", Step.Name.START,
            "Preview", Step.Name.PREVIEW,
            "PauseSandbox", Step.Name.PAUSE);

    static WorkSubject of(String type, Object[] arguments) {
        Object first = arguments.length == 0 ? null : arguments[0];
        if (first instanceof WorkspaceWork workspaceWork) {
            return of(type, workspaceWork.target());
        }
        if (first instanceof Target target) {
            return of(type, target);
        }
        if (first instanceof ProjectWork work) {
            // A build in a new sandbox names the one that it will replace.
            String sandbox = work.kind() == ProjectWork.Kind.BUILD ? "" : work.sandbox();
            return new WorkSubject(work.project(), work.version(), sandbox, BUILDS.contains(work.kind()), null);
        }
        return new WorkSubject(first instanceof ProjectRef project ? project : null, 0, "", false, null);
    }

    private static WorkSubject of(String type, Target target) {
        boolean rollback = target.purpose() == Target.Purpose.ROLLBACK;
        return new WorkSubject(
                target.project(),
                rollback ? target.build() : target.version(),
                target.sandbox(),
                rollback || target.purpose() == Target.Purpose.TRIAL,
                rollback ? Step.Name.ROLLBACK : STEPS.get(type));
    }

    Map<String, String> logFields() {
        Map<String, String> fields = new HashMap<>();
        if (project != null) {
            fields.put(LogFields.TENANT, project.tenant());
            fields.put(LogFields.PROJECT, project.name());
        }
        if (version != 0) {
            fields.put(LogFields.VERSION, Integer.toString(version));
        }
        if (step != null) {
            fields.put(LogFields.STEP, WireNames.name(step));
        }
        return fields;
    }
}
