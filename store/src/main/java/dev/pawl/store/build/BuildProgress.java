package dev.pawl.store.build;

import dev.pawl.domain.build.BuildStatus;
import dev.pawl.domain.build.Findings;
import dev.pawl.domain.build.Step;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.project.ProjectRef;
import dev.pawl.store.database.Database;
import dev.pawl.store.database.StoredJson;
import dev.pawl.store.project.Events;
import dev.pawl.store.version.Blobs;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** What a build gathers as it goes: steps, warnings, findings and a screenshot. */
public record BuildProgress(Database database, Events events, Blobs blobs) {
    private static final int MAX_WARNINGS = 20;

    /** Begins a step, or another attempt at it. Any other step that is still open has failed. */
    public void beginStep(String projectId, int version, Step.Name name) {
        editSteps(projectId, version, name, steps -> {
            if (name == Step.Name.WRITE_FILES
                    && steps.stream()
                            .anyMatch(step -> step.isOpen() && step.name().compareTo(name) > 0)) {
                // No build goes back to its write but through a new sandbox, so this is a stalled worker's.
                return;
            }
            steps.replaceAll(step -> step.name() == name ? step.again() : ended(step, Step.Status.FAILED));
            if (steps.stream().noneMatch(step -> step.name() == name)) {
                steps.add(Step.begun(name, Database.now()));
            }
        });
    }

    public void waitInStep(String projectId, int version, Step.Name name, String reason) {
        editSteps(
                projectId,
                version,
                name,
                steps -> steps.replaceAll(step -> step.name() == name ? step.waiting(reason) : step));
    }

    public void endStep(String projectId, int version, Step.Name name, Step.Status outcome) {
        editSteps(
                projectId,
                version,
                name,
                steps -> steps.replaceAll(step -> step.name() == name ? ended(step, outcome) : step));
    }

    void endOpenSteps(String projectId, int version, Step.Status outcome) {
        editSteps(projectId, version, null, steps -> steps.replaceAll(step -> ended(step, outcome)));
    }

    private static Step ended(Step step, Step.Status outcome) {
        return step.isOpen() ? step.ended(outcome, Database.now()) : step;
    }

    /** Only the pause comes after the verdict. Any other late write is a stalled worker's. */
    private void editSteps(String projectId, int version, Step.@Nullable Name name, Consumer<List<Step>> edit) {
        BuildStatus expected = name == Step.Name.PAUSE ? BuildStatus.READY : BuildStatus.RUNNING;
        database.update(
                projectId,
                handle -> handle.select(
                                "select steps from builds where project = ? and version = ? and status = ?",
                                projectId,
                                version,
                                expected)
                        .mapTo(String.class)
                        .findOne()
                        .ifPresent(json -> {
                            List<Step> before = StoredJson.readList(json, Step.class);
                            List<Step> after = new ArrayList<>(before);
                            edit.accept(after);
                            handle.execute(
                                    "update builds set steps = ? where project = ? and version = ?",
                                    StoredJson.write(after),
                                    projectId,
                                    version);
                            after.stream()
                                    .filter(step -> !before.contains(step))
                                    .forEach(step -> announce(handle, projectId, version, step));
                        }));
    }

    private void announce(Handle handle, String projectId, int version, Step step) {
        events.step(projectId, version, step);
        if (!step.isOpen()) {
            handle.afterCommit(() -> database.witness().stepEnded(version, step));
        }
    }

    public void warn(String projectId, int version, List<Warning> warnings) {
        if (warnings.isEmpty()) {
            return;
        }
        database.update(
                projectId,
                handle -> handle.select(
                                "select warnings from builds where project = ? and version = ?", projectId, version)
                        .mapTo(String.class)
                        .findOne()
                        .ifPresent(json -> {
                            List<Warning> all = Stream.concat(
                                            StoredJson.readList(json, Warning.class).stream(),
                                            warnings.stream().limit(MAX_WARNINGS))
                                    .distinct()
                                    .toList();
                            handle.execute(
                                    "update builds set warnings = ? where project = ? and version = ?",
                                    StoredJson.write(all),
                                    projectId,
                                    version);
                        }));
    }

    /** The trial's own, which a stalled worker must not write once the verdict is in. */
    public void keepFindings(String projectId, int version, Findings findings) {
        setFindings(projectId, version, findings, BuildStatus.RUNNING);
    }

    /** For what is learned about a version while it is live. */
    public void reviseFindings(String projectId, int version, Findings findings) {
        setFindings(projectId, version, findings, BuildStatus.READY);
    }

    private void setFindings(String projectId, int version, Findings findings, BuildStatus status) {
        database.execute(
                "update builds set findings = ? where project = ? and version = ? and status = ?",
                StoredJson.write(findings),
                projectId,
                version,
                status);
    }

    public void keepScreenshot(ProjectRef project, int version, byte[] png) {
        database.update(
                project.id(),
                handle -> handle.execute(
                        "update builds set screenshot = ? where project = ? and version = ?",
                        blobs.put(handle, project.tenant(), png),
                        project.id(),
                        version));
    }
}
