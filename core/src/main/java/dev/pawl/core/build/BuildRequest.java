package dev.pawl.core.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.core.Required;
import dev.pawl.domain.OneOf;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.version.Change;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A change to a project's files. Every field is optional. */
public record BuildRequest(
        @Nullable List<File> files,
        @Nullable List<String> delete,
        @Nullable List<String> addPackages,
        @Nullable List<String> removePackages,
        @OneOf(words = {"head", "live"}) @Nullable String base,
        @Nullable Integer baseVersion,
        @Nullable Boolean replace,
        @Nullable Boolean build,
        @Nullable String message) {
    public static final BuildRequest EMPTY = new BuildRequest(null, null, null, null, null, null, null, null, null);

    /** A file to write. Its {@code encoding} is {@code utf-8}, the default, or {@code base64}. */
    public record File(
            @Required @Nullable String path,
            @Required @Nullable String content,
            @OneOf(words = {"utf-8", "base64"}) @Nullable String encoding,
            @Nullable Boolean executable) {
        private Change.File decode(int index) {
            String field = "files[" + index + "]";
            if (path == null) {
                throw invalid(field + ".path is missing.");
            }
            if (content == null) {
                throw invalid(field + ".content is missing, for \"" + path + "\". Send \"\" for an empty file.");
            }
            byte[] bytes = switch (Objects.requireNonNullElse(encoding, "utf-8")) {
                case "utf-8" -> content.getBytes(UTF_8);
                case "base64" -> base64(content, field + ".content");
                default -> throw invalid(field + ".encoding must be utf-8 or base64.");
            };
            return new Change.File(path, bytes, executable);
        }
    }

    public static byte[] base64(String text, String field) {
        try {
            // The base64 command wraps its lines.
            return Base64.getDecoder().decode(text.replace("\n", "").replace("\r", ""));
        } catch (IllegalArgumentException e) {
            throw invalid(field + " is not valid base64: " + e.getMessage());
        }
    }

    public Change toChange() {
        if (base != null && !base.equals("head") && !base.equals("live")) {
            throw invalid("base must be head or live.");
        }
        List<File> given = orEmpty(files);
        return new Change(
                IntStream.range(0, given.size())
                        .mapToObj(index -> given.get(index).decode(index))
                        .toList(),
                orEmpty(delete),
                orEmpty(addPackages),
                orEmpty(removePackages),
                "live".equals(base),
                baseVersion,
                Objects.requireNonNullElse(replace, false),
                Objects.requireNonNullElse(build, true),
                message);
    }

    private static <T> List<T> orEmpty(@Nullable List<T> list) {
        return list == null ? List.of() : list;
    }

    private static Refusal invalid(String message) {
        return new Refusal(Refusal.Code.INVALID_CHANGE, message);
    }

    /** Leaves out the files, which can hold secrets. */
    @Override
    public String toString() {
        return "BuildRequest[" + orEmpty(files).size() + " files]";
    }
}
