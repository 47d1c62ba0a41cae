package dev.pawl.activities.site;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.pawl.domain.version.ProjectPaths;
import dev.pawl.domain.version.SourceFiles;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which of a version's files import which. It reads text and not syntax, so it serves to choose pages, not to fail one. */
public final class ImportGraph {
    static final Pattern SOURCE = Pattern.compile(".*\\.(?:[cm]?[jt]sx?|vue|svelte|astro|mdx|html|s?css)");

    /** Anything larger is a bundle or data. */
    private static final int MOST_BYTES = 300_000;

    private static final List<String> ENDINGS = Stream.of("", "/index")
            .flatMap(stem -> Stream.of("", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".vue", ".json")
                    .map(stem::concat))
            .toList();
    private static final Pattern ALIAS = Pattern.compile("^(?:[@~#]{1,2}/|[@~#$](?=\\w)|/)");
    private static final Cache<String, Outline> BY_HASH =
            Caffeine.newBuilder().maximumSize(50_000).build();

    private final SourceFiles files;
    private final Set<String> paths;
    private final String folder;
    private final Map<String, Outline> outlines = new TreeMap<>();
    private final Map<String, List<String>> importers = new HashMap<>();

    public ImportGraph(SourceFiles files, String folder) {
        this.files = files;
        this.folder = folder;
        paths = Set.copyOf(files.paths());
        List<String> unread = new ArrayList<>();
        for (String path : paths.stream().filter(SOURCE.asMatchPredicate()).toList()) {
            Outline known = BY_HASH.getIfPresent(files.hash(path).orElseThrow());
            if (known == null) {
                unread.add(path);
            } else {
                outlines.put(path, known);
            }
        }
        files.readEach(unread, this::read);
    }

    private void read(String path, byte[] content) {
        Outline outline = content.length > MOST_BYTES ? Outline.EMPTY : Outline.of(new String(content, UTF_8));
        BY_HASH.put(files.hash(path).orElseThrow(), outline);
        outlines.put(path, outline);
    }

    public Map<String, Outline> outlines() {
        return outlines;
    }

    public Outline outline(String path) {
        return outlines.getOrDefault(path, Outline.EMPTY);
    }

    /** The project's file that an import means. An alias such as @/ is taken for one of the usual folders. */
    public Optional<String> resolve(String importer, String specifier) {
        String plain = specifier.replaceFirst("(?<=.)[?#].*", "");
        Stream<String> stems = plain.startsWith(".")
                ? ProjectPaths.resolve(ProjectPaths.folder(importer), plain).stream()
                : Stream.of(
                                folder,
                                folder + "src/",
                                folder + "app/",
                                importer.replaceFirst("(?<=^|/)src/.*", "src/"),
                                ProjectPaths.folder(importer),
                                folder + "public/")
                        .map(root -> root + ALIAS.matcher(plain).replaceFirst(""));
        return stems.flatMap(stem ->
                        Stream.of(stem, stem.replaceFirst("\\.jsx?$", "")).distinct())
                .flatMap(stem -> ENDINGS.stream().map(stem::concat))
                .filter(paths::contains)
                .findFirst();
    }

    /** These files and all that they import, however deep. */
    public Set<String> reachedFrom(Collection<String> starts) {
        return closure(starts, this::imported);
    }

    /** This file and all that import it. A router's table does not count as importing its pages. */
    Set<String> reaching(String file) {
        if (importers.isEmpty()) {
            outlines.forEach((path, outline) -> {
                if (outline.routes().isEmpty()) {
                    imported(path)
                            .forEach(each -> importers
                                    .computeIfAbsent(each, _ -> new ArrayList<>())
                                    .add(path));
                }
            });
        }
        return closure(List.of(file), path -> importers.getOrDefault(path, List.of()));
    }

    private List<String> imported(String path) {
        return outline(path).imports().stream()
                .flatMap(each -> resolve(path, each.specifier()).stream())
                .toList();
    }

    private static Set<String> closure(Collection<String> starts, Function<String, List<String>> next) {
        Set<String> found = new LinkedHashSet<>(starts);
        for (Deque<String> left = new ArrayDeque<>(starts); !left.isEmpty(); ) {
            next.apply(left.remove()).stream().filter(found::add).forEach(left::add);
        }
        return found;
    }
}
