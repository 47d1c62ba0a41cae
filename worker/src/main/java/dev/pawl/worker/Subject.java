package dev.pawl.worker;

import dev.pawl.domain.ProjectRef;
import dev.pawl.domain.Step;
import dev.pawl.domain.Wire;
import dev.pawl.runtime.LogFields;
import dev.pawl.workflows.Chore;
import dev.pawl.workflows.Target;
import dev.pawl.workflows.Work;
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
record Subject(@Nullable ProjectRef project, int version, String sandbox, boolean inBuild, Step.@Nullable Name step) {
    private static final Set<Work.Kind> BUILDS = Set.of(Work.Kind.BUILD, Work.Kind.ITERATE, Work.Kind.ABANDON);
    private static final Map<String, Step.Name> STEPS = Map.of(
            "CreateSandbox", Step.Name.CREATE_SANDBOX,
            "ResumeSandbox", Step.Name.CREATE_SANDBOX,
            "WriteFiles", Step.Name.WRITE_FILES,
            "Install", Step.Name.INSTALL,
            "Start", Step.Name.START,
            "Preview", Step.Name.PREVIEW,
            "PauseSandbox", Step.Name.PAUSE);

    static Subject of(String type, Object[] arguments) {
        Object first = arguments.length == 0 ? null : arguments[0];
        if (first instanceof Chore chore) {
            return of(type, chore.target());
        }
        if (first instanceof Target target) {
            return of(type, target);
        }
        if (first instanceof Work work) {
            // A build in a new sandbox names the one that it will replace.
            String sandbox = work.kind() == Work.Kind.BUILD ? "" : work.sandbox();
            return new Subject(work.project(), work.version(), sandbox, BUILDS.contains(work.kind()), null);
        }
        return new Subject(first instanceof ProjectRef project ? project : null, 0, "", false, null);
    }

    private static Subject of(String type, Target target) {
        boolean rollback = target.purpose() == Target.Purpose.ROLLBACK;
        return new Subject(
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
            fields.put(LogFields.STEP, Wire.name(step));
        }
        return fields;
    }
}
