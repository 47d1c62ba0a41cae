package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.version.Change;
import dev.pawl.domain.version.FileChange;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.store.version.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Applies seeded random changes to the store and to plain maps, and expects the same trees, diffs and refusals. */
class RandomChangesTest extends OnEachEngine {
    /** Names that sort around the slash, in another order as UTF-16 than as UTF-8, and that LIKE would misread. */
    private static final List<String> NAMES = List.of("a", "a.b", "a0", "A", "%", "é", "😀", "\uFB01");

    private final List<SortedMap<String, FileEntry>> model = new ArrayList<>(List.of(new TreeMap<>()));
    private Random random;
    private Integer live;

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void theStoreAgreesWithAMap(long seed) {
        random = new Random(seed);
        apply(write("a", ""));
        for (int step = 0; step < 80; step++) {
            switch (random.nextInt(10)) {
                case 0 -> {
                    live = head();
                    pass(live);
                }
                case 1 -> {
                    int old = 1 + random.nextInt(head());
                    store.versions().restore(id(), old, null);
                    model.add(model.get(old));
                }
                default -> apply(randomChange());
            }
            assertThat(project().headVersion()).isEqualTo(head());
            int from = random.nextInt(model.size());
            int to = random.nextInt(model.size());
            assertThat(store.trees().diff(id(), from, to)).isEqualTo(diff(model.get(from), model.get(to)));
        }
        assertThat(head()).isGreaterThan(30);
        IntStream.rangeClosed(1, head()).forEach(this::assertTree);
    }

    private int head() {
        return model.size() - 1;
    }

    private String randomPath() {
        return Stream.generate(() -> NAMES.get(random.nextInt(NAMES.size())))
                .limit(1 + random.nextInt(3))
                .collect(Collectors.joining("/"));
    }

    private String likelyPath() {
        List<String> known = List.copyOf(model.get(head()).keySet());
        return random.nextBoolean() ? known.get(random.nextInt(known.size())) : randomPath();
    }

    private Change randomChange() {
        List<String> paths = Stream.generate(this::likelyPath)
                .limit(random.nextInt(4))
                .distinct()
                .toList();
        return new Change(
                paths.stream()
                        .map(path -> new Change.File(
                                path, new byte[random.nextInt(3)], random.nextBoolean() ? null : random.nextBoolean()))
                        .toList(),
                Stream.generate(this::likelyPath)
                        .limit(random.nextInt(3))
                        .filter(path -> !paths.contains(path))
                        .toList(),
                List.of(),
                List.of(),
                live != null && random.nextInt(5) == 0,
                random.nextInt(5) == 0 ? random.nextInt(model.size()) : null,
                !paths.isEmpty() && random.nextInt(12) == 0,
                true,
                null);
    }

    private void apply(Change change) {
        SortedMap<String, FileEntry> tree = new TreeMap<>(model.get(change.onLive() ? live : head()));
        if (change.replace()) {
            tree.keySet()
                    .retainAll(change.files().stream().map(Change.File::path).toList());
        }
        change.delete().forEach(gone -> tree.keySet().removeIf(path -> (path + "/").startsWith(gone + "/")));
        for (Change.File file : change.files()) {
            boolean was = tree.containsKey(file.path()) && tree.get(file.path()).executable();
            tree.put(
                    file.path(),
                    new FileEntry(
                            Hashes.sha256(file.content()),
                            file.content().length,
                            Objects.requireNonNullElse(file.executable(), was)));
        }
        if (tree.keySet().stream()
                .anyMatch(path -> tree.keySet().stream().anyMatch(other -> other.startsWith(path + "/")))) {
            assertRefused(Refusal.Code.INVALID_PATH, () -> submit(change));
        } else if (change.baseVersion() != null && overwritesUnseenWork(model.get(change.baseVersion()), tree)) {
            assertRefused(Refusal.Code.VERSION_CONFLICT, () -> submit(change));
        } else if (tree.isEmpty()) {
            assertRefused(Refusal.Code.INVALID_CHANGE, () -> submit(change));
        } else {
            submit(change);
            model.add(tree);
        }
    }

    private boolean overwritesUnseenWork(SortedMap<String, FileEntry> seen, SortedMap<String, FileEntry> next) {
        return diff(model.get(head()), next).stream()
                .anyMatch(change -> !Objects.equals(seen.get(change.path()), change.before()));
    }

    private static List<FileChange> diff(SortedMap<String, FileEntry> from, SortedMap<String, FileEntry> to) {
        return Stream.concat(from.keySet().stream(), to.keySet().stream())
                .distinct()
                .sorted()
                .map(path -> new FileChange(path, from.get(path), to.get(path)))
                .filter(FileChange::differs)
                .toList();
    }

    private void assertTree(int version) {
        SortedMap<String, FileEntry> expected = model.get(version);
        Tree tree = store.trees().at(project().ref(), version);
        String name = NAMES.get(random.nextInt(NAMES.size()));
        assertThat(tree.entry(name)).isEqualTo(Optional.ofNullable(expected.get(name)));
        assertThat(tree.beneath(name))
                .isEqualTo(expected.keySet().stream()
                        .filter(path -> path.startsWith(name + "/"))
                        .toList());
        assertThat(tree.named(name))
                .isEqualTo(expected.keySet().stream()
                        .filter(path -> ("/" + path).endsWith("/" + name))
                        .toList());
        assertThat(tree.all()).isEqualTo(expected);
        Map<String, String> read = new HashMap<>();
        store.blobs().readEach(tenant, expected, (path, content) -> read.put(path, Hashes.sha256(content)));
        expected.forEach((path, file) -> assertThat(read).containsEntry(path, file.hash()));
        assertThat(build(version).fileCount()).isEqualTo(expected.size());
        assertThat(build(version).totalBytes())
                .isEqualTo(expected.values().stream().mapToLong(FileEntry::size).sum());
    }
}
