package dev.pawl.core.build;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.pawl.domain.OneOf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files of one version, in the order of their paths. */
public record FileListing(int version, List<File> files) {
    /** One file. It has {@code content} and {@code encoding} only on request. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record File(
            String path,
            long size,
            String sha256,
            boolean executable,
            @Nullable String content,
            @OneOf(words = {"utf-8", "base64"}) @Nullable String encoding) {}
}
