package dev.pawl.core.workspace;

import dev.pawl.core.MediaTypes;
import dev.pawl.core.ProjectLookup;
import dev.pawl.core.SignalRelay;
import dev.pawl.core.memory.Content;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.command.Artifact;
import dev.pawl.domain.command.Attachment;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.store.command.Artifacts;
import dev.pawl.store.command.Attachments;
import jakarta.inject.Named;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Attachments, which go into a project's workspace, and artifacts, which come out. No call wakes it. */
@Named
public record TransferService(
        Attachments attachments,
        Artifacts artifacts,
        ProjectLookup lookups,
        SignalRelay relay,
        MediaTypes mediaTypes,
        NodeBudget budget) {
    private static final Pattern MEDIA_TYPE = Pattern.compile("[\\w.+-]{1,100}/[\\w.+-]{1,100}");

    /** What clients send when nobody told them the type. */
    private static final Set<String> UNTOLD =
            Set.of("", "application/octet-stream", "application/x-www-form-urlencoded");

    /** Untrusted bytes. The caller closes the content. */
    public record Download(String fileName, String mediaType, Content content) {}

    /** Makes the project if it is new. With no media type, the name's extension tells it. */
    public AttachmentView attach(
            String tenant, String name, String fileName, @Nullable String contentType, byte[] content) {
        String told = Objects.requireNonNullElse(contentType, "")
                .split(";", 2)[0]
                .strip()
                .toLowerCase(Locale.ROOT);
        String mediaType = UNTOLD.contains(told) ? mediaTypes.of(fileName) : told;
        if (!MEDIA_TYPE.matcher(mediaType).matches() || mediaType.startsWith("multipart/")) {
            throw Refusal.invalid(
                    "Send the file's own bytes as the body, not a form, with a Content-Type such as text/csv.");
        }
        Attachment stored = attachments.put(tenant, name, fileName, mediaType, content);
        relay.wake();
        return AttachmentView.of(stored);
    }

    public AttachmentView.Listing attachments(String tenant, String name) {
        return new AttachmentView.Listing(
                attachments.of(lookups.project(tenant, name).id()).stream()
                        .map(AttachmentView::of)
                        .toList());
    }

    public Download attachment(String tenant, String name, String fileName) {
        String id = lookups.project(tenant, name).id();
        String wanted = Attachment.checkName(fileName);
        return attachments.of(id).stream()
                .filter(attachment -> attachment.name().equals(wanted))
                .findFirst()
                .map(found -> new Download(
                        wanted,
                        found.mediaType(),
                        Content.sliced(
                                budget,
                                tenant,
                                found.size(),
                                (offset, length) -> attachments.slice(id, found, offset, length))))
                .orElseThrow(() ->
                        new Refusal(Refusal.Code.FILE_NOT_FOUND, "The project has no attachment \"" + wanted + "\"."));
    }

    public void deleteAttachment(String tenant, String name, String fileName) {
        attachments.delete(lookups.project(tenant, name).id(), Attachment.checkName(fileName));
        relay.wake();
    }

    public ArtifactView.Page artifacts(String tenant, String name, @Nullable Integer before, int limit) {
        Project project = lookups.project(tenant, name);
        ProjectLookup.Page<Artifact> page = ProjectLookup.page(
                limit,
                rows -> artifacts.before(project.id(), Objects.requireNonNullElse(before, Integer.MAX_VALUE), rows));
        return new ArtifactView.Page(
                page.rows().stream().map(artifact -> view(project, artifact)).toList(),
                page.continuesAfter().map(Artifact::id).orElse(null));
    }

    public Download artifact(String tenant, String name, int number) {
        String id = lookups.project(tenant, name).id();
        return artifacts
                .get(id, number)
                .filter(found -> found.status().hasContent())
                .map(found -> new Download(
                        ProjectPaths.fileName(found.path()),
                        mediaTypes.of(found.path()),
                        Content.sliced(
                                budget,
                                tenant,
                                found.size(),
                                (offset, length) -> artifacts.slice(id, number, offset, length))))
                .orElseThrow(() ->
                        new Refusal(Refusal.Code.FILE_NOT_FOUND, "The project has no stored artifact " + number + "."));
    }

    public void deleteArtifact(String tenant, String name, int number) {
        artifacts.delete(lookups.project(tenant, name).id(), number);
    }

    ArtifactView view(Project project, Artifact artifact) {
        return new ArtifactView(
                artifact.id(),
                artifact.command(),
                artifact.path(),
                WireNames.name(artifact.status()),
                mediaTypes.of(artifact.path()),
                artifact.size(),
                artifact.status().hasContent()
                        ? "/v1/projects/" + project.ref().name() + "/artifacts/" + artifact.id()
                        : null,
                artifact.createdAt());
    }
}
