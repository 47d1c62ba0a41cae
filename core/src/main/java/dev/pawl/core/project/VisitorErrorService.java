package dev.pawl.core.project;

import dev.pawl.core.ProjectLookup;
import dev.pawl.core.Texts;
import dev.pawl.core.sandbox.Observation;
import dev.pawl.core.sandbox.SandboxAccess;
import dev.pawl.core.sandbox.SidecarClient;
import dev.pawl.core.sandbox.SidecarException;
import dev.pawl.core.secrets.SecretMask;
import dev.pawl.core.secrets.Secrets;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.VisitorError;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.store.project.VisitorErrors;
import dev.pawl.store.sandbox.Sandboxes;
import dev.pawl.store.version.Trees;
import jakarta.inject.Named;
import java.time.Instant;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes errors from visitors' browsers, and lists them. It wakes nothing. */
@Named
public record VisitorErrorService(
        VisitorErrors errors,
        Sandboxes sandboxes,
        Secrets secrets,
        Trees trees,
        SandboxAccess handles,
        ProjectLookup lookups) {
    private static final int MESSAGE_CHARS = 500;
    private static final int STACK_CHARS = 4000;
    private static final int PATH_CHARS = 200;
    private static final Pattern NOT_PLAIN = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}]+");

    /**
     * What a page's script sends.
     *
     * @param place the script, line and column, for an error that has no stack
     */
    public record Report(String message, String stack, String place, String path) {}

    public VisitorErrorPage list(String tenant, String name, @Nullable String version, int limit) {
        Project project = lookups.project(tenant, name);
        Integer number = version == null ? null : ProjectLookup.version(project, version);
        return new VisitorErrorPage(ProjectLookup.page(limit, rows -> errors.newest(project.id(), number, rows))
                .rows());
    }

    /** @param origin the preview's, as the visitor knows it */
    public void record(Project project, String origin, Report report) {
        Integer live = project.liveVersion();
        if (live == null || report.message.isBlank()) {
            return;
        }
        SecretMask mask = secrets.mask(project.ref(), live);
        // The preview's URL is a secret too, and webhooks carry this text.
        UnaryOperator<String> plain = text -> NOT_PLAIN
                .matcher(mask.apply(text).replace(origin, "").replace(project.previewLabel(), "***"))
                .replaceAll(" ")
                .strip();
        Optional<Observation.Source> source = locate(
                        project,
                        origin,
                        Texts.shorten(report.stack, STACK_CHARS) + "\n    at "
                                + Texts.shorten(report.place, MESSAGE_CHARS))
                .filter(found ->
                        trees.at(project.ref(), live).hash(found.file()).isPresent());
        Instant now = Instant.now();
        errors.add(
                project.id(),
                new VisitorError(
                        live,
                        Texts.shorten(plain.apply(report.message), MESSAGE_CHARS),
                        source.map(Observation.Source::file).orElse(null),
                        source.map(Observation.Source::line).orElse(null),
                        Texts.shorten(plain.apply(report.path), PATH_CHARS),
                        1,
                        now,
                        now));
    }

    /** Only the dev server has the source maps. */
    private Optional<Observation.Source> locate(Project project, String origin, String stack) {
        try {
            return sandboxes
                    .serving(project)
                    .flatMap(access ->
                            SidecarClient.forVisits(handles.reach(access)).locate(origin, stack));
        } catch (SidecarException | E2bException _) {
            return Optional.empty();
        }
    }
}
