package dev.pawl.core.tools;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.google.common.net.UrlEscapers;
import dev.pawl.core.MediaTypes;
import dev.pawl.core.Texts;
import dev.pawl.core.build.FileService;
import dev.pawl.core.build.FileSet;
import dev.pawl.core.memory.Content;
import dev.pawl.core.memory.Held;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.version.ProjectPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tools that list and read stored files. They wake nothing. */
record ReadTools(FileService files, MediaTypes mediaTypes) {
    private static final int DEFAULT_LINES = 2000;
    /** Five million characters of base64, which is the most that some models take. */
    private static final int MAX_IMAGE_BYTES = 3_750_000;
    /** How the formats that models can see begin, in hex. One that has the wrong type fails a model's whole request. */
    private static final Map<String, String> IMAGE_TYPES = Map.of(
            "89504e470d0a1a0a.*", "image/png",
            "ffd8ff.*", "image/jpeg",
            "474946383[79]61.*", "image/gif",
            "52494646.{8}57454250", "image/webp");

    record Read(
            @JsonPropertyDescription(Arguments.PATH) String path,

            @JsonPropertyDescription("The first line to return, counted from 1.") @Nullable
            Integer offset,

            @JsonPropertyDescription("How many lines to return. Default 2000.") @Nullable
            Integer limit,

            @JsonPropertyDescription(Arguments.VERSION) @Nullable
            Integer version) {}

    record Show(
            @JsonPropertyDescription(Arguments.PATH) String path,

            @JsonPropertyDescription(Arguments.VERSION) @Nullable
            Integer version) {}

    record Glob(
            @JsonPropertyDescription(
                    "Such as src/**/*.{ts,tsx}. A pattern with no slash matches at any depth, and a folder matches all that is in it. By default, every file.")
            @Nullable
            String pattern,

            @JsonPropertyDescription(Arguments.VERSION) @Nullable
            Integer version) {}

    List<Tool<?>> tools() {
        return List.of(
                Tool.reading("read_file", """
                        Read a text file of the project. Each line comes after its number and a tab, which are not \
                        part of the file. For an image or another binary file, use show_file.""", Read.class, this::read),
                Tool.reading("show_file", """
                        Show a file of the project. A PNG, JPEG, GIF or WebP image comes back as a picture. Any file \
                        comes back with its type, its size and the API path that downloads it.""", Show.class, this::show),
                Tool.reading("glob", """
                        List the project's files by path. Call it with no pattern to see what the project holds. \
                        Installed packages are not among them.""", Glob.class, this::glob));
    }

    static String textOf(String path, byte[] content) {
        return Texts.of(content)
                .orElseThrow(
                        () -> new Refusal(
                                Refusal.Code.NOT_TEXT,
                                path
                                        + " is binary, or text that is not UTF-8. show_file shows an image, and write_file replaces any file."));
    }

    private ToolResult read(Tool.Caller caller, Read read) {
        int first = Arguments.within("offset", read.offset(), 1, 1, Integer.MAX_VALUE);
        int limit = Arguments.within("limit", read.limit(), DEFAULT_LINES, 1, Integer.MAX_VALUE);
        FileService.Found file =
                files.find(caller.tenant(), caller.project(), Arguments.version(read.version()), read.path());
        try (Held<byte[]> content = files.read(file)) {
            return numbered(file, textOf(read.path(), content.value()).replaceFirst("^\uFEFF", ""), first, limit);
        }
    }

    private static ToolResult numbered(FileService.Found file, String text, int first, int limit) {
        long total = text.lines().count();
        ToolText output = new ToolText();
        long next = first;
        Iterator<String> lines = text.lines().skip(first - 1L).limit(limit).iterator();
        while (lines.hasNext() && output.offer(next + "\t" + lines.next())) {
            next++;
        }
        if (first > total) {
            output.line(total == 0 ? "The file is empty." : "The file ends at line " + total + ".");
        } else if (next <= total) {
            output.leftOut("Lines " + next + " to " + total + " are left out. Read on with offset " + next + ".");
        }
        return ToolResult.of(
                output,
                Map.of(
                        "version",
                        file.version(),
                        "lines",
                        total,
                        "sha256",
                        file.entry().hash()));
    }

    private ToolResult show(Tool.Caller caller, Show show) {
        String path = ProjectPaths.normalize(show.path());
        FileService.Found file = files.find(caller.tenant(), caller.project(), Arguments.version(show.version()), path);
        try (Content content = files.open(file)) {
            return shown(caller, path, file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private ToolResult shown(Tool.Caller caller, String path, FileService.Found file, Content content)
            throws IOException {
        long size = content.size();
        String start = HexFormat.of().formatHex(content.open().readNBytes(12));
        Optional<String> imageType = IMAGE_TYPES.entrySet().stream()
                .filter(type -> start.matches(type.getKey()))
                .map(Map.Entry::getValue)
                .findAny();
        String type = imageType.orElseGet(() -> content.isText() ? "text/plain" : mediaTypes.of(path));
        String url = "/v1/projects/" + caller.project() + "/files/"
                + UrlEscapers.urlPathSegmentEscaper().escape(path).replace("%2F", "/") + "?version=" + file.version();
        ToolText output = new ToolText().line(path + ": " + type + ", " + size + " bytes, at " + url);
        boolean shown = imageType.isPresent() && size <= MAX_IMAGE_BYTES;
        if (imageType.isPresent() && !shown) {
            output.leftOut("The picture is left out, since it is over " + MAX_IMAGE_BYTES + " bytes.");
        }
        return ToolResult.of(output, Map.of("version", file.version(), "mediaType", type, "size", size, "url", url))
                .withImage(shown ? new ToolResult.Image(type, size, () -> files.bytes(file)) : null);
    }

    private ToolResult glob(Tool.Caller caller, Glob glob) {
        try (Held<FileSet> listing = files.list(
                caller.tenant(), caller.project(), Arguments.version(glob.version()), glob.pattern(), false)) {
            return listed(listing.value());
        }
    }

    private static ToolResult listed(FileSet listing) {
        int total = listing.files().size();
        ToolText output = new ToolText();
        long shown = listing.files().keySet().stream().takeWhile(output::offer).count();
        if (total == 0) {
            output.line("No file matches.");
        } else if (shown < total) {
            output.leftOut((total - shown) + " more files are left out. Narrow the pattern.");
        }
        return ToolResult.of(output, Map.of("version", listing.version(), "files", total));
    }
}
