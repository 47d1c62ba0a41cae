package dev.pawl.cli.folder;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.cli.CliException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import org.eclipse.jgit.ignore.FastIgnoreRule;
import org.eclipse.jgit.ignore.IgnoreNode;
import org.jspecify.annotations.Nullable;

/** The .gitignore rules in force in one folder: its own, and behind them those of the folders above it. */
final class IgnoreRules {
    private final Path folder;
    private final IgnoreNode own;
    private final @Nullable IgnoreRules outer;

    private IgnoreRules(Path folder, List<FastIgnoreRule> own, @Nullable IgnoreRules outer) {
        this.folder = folder;
        this.own = new IgnoreNode(own);
        this.outer = outer;
    }

    /** The rules for a project's root. Those of a git checkout around it apply, but for any that ignore all of it. */
    static IgnoreRules forRoot(Path root) throws IOException {
        IgnoreRules inCheckout = inCheckout(root);
        return inCheckout != null ? inCheckout : new IgnoreRules(root, read(root.resolve(".gitignore")), null);
    }

    private static @Nullable IgnoreRules inCheckout(Path folder) throws IOException {
        if (Files.exists(folder.resolve(".git"))) {
            return new IgnoreRules(folder, read(folder.resolve(".git/info/exclude")), null).enter(folder);
        }
        Path parent = folder.getParent();
        IgnoreRules above = parent == null ? null : inCheckout(parent);
        if (above == null) {
            return null;
        }
        return (above.ignores(folder, true) ? above.sparing(folder) : above).enter(folder);
    }

    /** These rules, less those that match the folder. */
    private IgnoreRules sparing(Path spared) {
        String path = slashed(folder.relativize(spared));
        List<FastIgnoreRule> others = own.getRules().stream()
                .filter(rule -> !rule.isMatch(path, true))
                .toList();
        return new IgnoreRules(folder, others, outer == null ? null : outer.sparing(spared));
    }

    IgnoreRules enter(Path child) throws IOException {
        return new IgnoreRules(child, read(child.resolve(".gitignore")), this);
    }

    boolean ignores(Path path, boolean isFolder) {
        Boolean verdict =
                own.getRules().isEmpty() ? null : own.checkIgnored(slashed(folder.relativize(path)), isFolder);
        return verdict != null ? verdict : outer != null && outer.ignores(path, isFolder);
    }

    private static String slashed(Path relative) {
        return composed(relative.toString().replace(File.separatorChar, '/'));
    }

    private static List<FastIgnoreRule> read(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return List.of();
        }
        String text = new String(Files.readAllBytes(file), UTF_8);
        List<String> rules = composed(text.replaceFirst("^\uFEFF", ""))
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
        // A rule that is misread would let out what it protects.
        if (text.indexOf('\0') >= 0 || rules.stream().anyMatch(rule -> rule.indexOf('\uFFFD') >= 0)) {
            throw new CliException(file + " is not UTF-8 (is it UTF-16, or Windows-1252?). Save it as UTF-8.");
        }
        return rules.stream().map(FastIgnoreRule::new).toList();
    }

    /** An accent is one character as people type it, and may be two in a name that macOS has stored. */
    private static String composed(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }
}
