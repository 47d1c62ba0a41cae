package dev.pawl.core.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.pawl.core.Texts;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.jgit.diff.DiffFormatter;
import org.eclipse.jgit.diff.HistogramDiff;
import org.eclipse.jgit.diff.RawText;
import org.eclipse.jgit.diff.RawTextComparator;
import org.eclipse.jgit.util.QuotedString;
import org.jspecify.annotations.Nullable;

/** Writes one file's change as git does. */
final class Patches {
    private static final int MAX_COMPARED_BYTES = 2 << 20;

    private Patches() {}

    static DiffView.File of(FileChange change, Function<FileEntry, byte[]> read) {
        FileEntry before = change.before();
        FileEntry after = change.after();
        String oldName = QuotedString.GIT_PATH.quote("a/" + change.path());
        String newName = QuotedString.GIT_PATH.quote("b/" + change.path());
        String header = "diff --git " + oldName + " " + newName + "\n" + modes(before, after);
        String from = before == null ? "/dev/null" : oldName;
        String to = after == null ? "/dev/null" : newName;
        String status = before == null ? "added" : after == null ? "deleted" : "modified";
        if (before != null && after != null && before.hash().equals(after.hash())) {
            return new DiffView.File(change.path(), status, false, header);
        }
        Optional<String> hunks =
                text(before, read).flatMap(old -> text(after, read).map(now -> hunks(old, now)));
        String body = hunks.map(lines -> lines.isEmpty() ? "" : "--- " + from + "\n+++ " + to + "\n" + lines)
                .orElse("Binary files " + from + " and " + to + " differ\n");
        return new DiffView.File(change.path(), status, hunks.isEmpty(), header + body);
    }

    private static String modes(@Nullable FileEntry before, @Nullable FileEntry after) {
        if (before == null) {
            return "new file mode " + mode(requireNonNull(after));
        }
        if (after == null) {
            return "deleted file mode " + mode(before);
        }
        return before.executable() == after.executable() ? "" : "old mode " + mode(before) + "new mode " + mode(after);
    }

    private static String mode(FileEntry file) {
        return file.executable() ? "100755\n" : "100644\n";
    }

    private static Optional<RawText> text(@Nullable FileEntry file, Function<FileEntry, byte[]> read) {
        if (file == null) {
            return Optional.of(RawText.EMPTY_TEXT);
        }
        return Optional.of(file)
                .filter(small -> small.size() <= MAX_COMPARED_BYTES)
                .map(read)
                .filter(content -> Texts.of(content).isPresent())
                .map(RawText::new);
    }

    private static String hunks(RawText before, RawText after) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (DiffFormatter formatter = new DiffFormatter(out)) {
            formatter.format(new HistogramDiff().diff(RawTextComparator.DEFAULT, before, after), before, after);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return out.toString(UTF_8);
    }
}
