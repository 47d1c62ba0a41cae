package dev.pawl.activities.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.core.Texts;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.build.Warning;
import dev.pawl.domain.version.SourceFiles;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds what a model leaves in a file when it forgets that it is writing one. */
public final class ModelSlips {
    /** In any other kind of file, a fence or such a tag may be content. */
    private static final Pattern CODE =
            Pattern.compile(".*\\.(?:[cm]?[jt]sx?|vue|svelte|astro|html?|s?css|less|json|py|ejs|sql|prisma)");

    private static final Pattern WRAPPING = Pattern.compile(
            "`{3,}[\\w+:./ -]*|</?(?:file|file_content|boltAction|boltArtifact|lov-write|lov-code|dyad-write)(?:\\s[^>]*)?>");
    private static final Pattern FENCE = Pattern.compile("`{3,}\\w*");
    private static final Pattern PLACEHOLDER = Pattern.compile(
            "(?i)^\\s*(?://|\\{?/\\*|<!--|#)\\W*"
                    + "(?:(?:the )?(?:rest|remainder) of (?:the |your )?(?:\\w+ ){0,2}(?:code|file|component|function|implementation|content|styles|jsx|routes)"
                    + "(?:\\W*$|.*\\b(?:same|unchanged|as before|here)\\b)"
                    + "|keep (?:the )?existing (?:code|content)"
                    + "|(?<=\\.\\.\\. ?|… ?)(?:existing|previous|other|remaining) (?:\\w+ )?(?:code|content|imports|routes|styles)"
                    + "|(?:all )?(?:existing|previous|other|remaining) (?:\\w+ ){1,2}(?:remains?|stays?|is|are) (?:the same|unchanged))");
    private static final int MOST_CHARS = 300_000;
    private static final int MOST_FOUND = 10;

    private ModelSlips() {}

    /** A browser passes over such lines in a stylesheet or a page, so no check would see them. */
    public static List<BuildError> wrappings(SourceFiles files, Collection<String> changed) {
        List<BuildError> errors = new ArrayList<>();
        eachFile(files, changed, (path, lines) -> {
            int[] filled = IntStream.range(0, lines.size())
                    .filter(line -> !lines.get(line).isEmpty())
                    .toArray();
            BitSet comments = insideComments(lines);
            IntStream.of(filled)
                    .filter(line -> (line == filled[0] || line == filled[filled.length - 1])
                            ? WRAPPING.matcher(lines.get(line)).matches()
                            : (path.endsWith("css")
                                    && !comments.get(line)
                                    && FENCE.matcher(lines.get(line)).matches()))
                    .limit(1)
                    .forEach(line -> errors.add(BuildError.of(
                                    ErrorCode.SYNTAX_ERROR,
                                    "%s is wrapped in the markup of a reply: %s. Write only the file's own content."
                                            .formatted(path, Texts.shorten(lines.get(line), 100)))
                            .at(path, line + 1)));
        });
        return errors.stream().limit(MOST_FOUND).toList();
    }

    /** Those that the live version does not have already. */
    public static List<Warning> placeholders(SourceFiles files, Collection<String> changed, SourceFiles live) {
        List<Warning> warnings = new ArrayList<>();
        eachFile(
                files,
                changed,
                (path, lines) -> IntStream.range(0, lines.size())
                        .filter(line -> PLACEHOLDER.matcher(lines.get(line)).find())
                        .filter(line -> !live.text(path).orElse("").contains(lines.get(line)))
                        .limit(1)
                        .forEach(line -> warnings.add(new Warning(
                                Warning.Code.PLACEHOLDER,
                                "%s:%d has a placeholder where code should be: %s. Write the whole file."
                                        .formatted(path, line + 1, Texts.shorten(lines.get(line), 100))))));
        return warnings.stream().limit(MOST_FOUND).toList();
    }

    private static BitSet insideComments(List<String> lines) {
        BitSet inside = new BitSet();
        for (int line = 1; line < lines.size(); line++) {
            String before = lines.get(line - 1);
            int opens = before.lastIndexOf("/*");
            int closes = before.lastIndexOf("*/");
            inside.set(line, opens == closes ? inside.get(line - 1) : opens > closes);
        }
        return inside;
    }

    private static void eachFile(SourceFiles files, Collection<String> paths, BiConsumer<String, List<String>> reader) {
        files.readEach(paths.stream().filter(CODE.asMatchPredicate()).toList(), (path, content) -> {
            if (content.length <= MOST_CHARS) {
                reader.accept(
                        path,
                        new String(content, UTF_8)
                                .replace("\uFEFF", "")
                                .lines()
                                .map(String::strip)
                                .toList());
            }
        });
    }
}
