package dev.pawl.core.workspace;

import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.domain.command.Attachment;
import java.time.Instant;
import java.util.List;

/**
 * An upload.
 *
 * @param path where commands find it
 */
public record AttachmentView(String name, String path, String mediaType, long size, String sha256, Instant createdAt) {
    public record Listing(List<AttachmentView> attachments) {}

    public static AttachmentView of(Attachment file) {
        return new AttachmentView(
                file.name(),
                SandboxLayout.HOME + "/attachments/" + file.name(),
                file.mediaType(),
                file.size(),
                file.sha256(),
                file.createdAt());
    }
}
