package dev.pawl.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.data.DataSave;
import dev.pawl.store.data.DataChunks;
import dev.pawl.store.data.DataOwner;
import dev.pawl.store.data.DataSaves;
import dev.pawl.store.sandbox.SandboxRecord;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes seeded random saves, and expects each that is kept to read back whole, with no chunk left over. */
class RandomSavesTest extends OnEachEngine {
    private final Map<Integer, Map<String, List<String>>> model = new HashMap<>(Map.of(0, Map.of()));
    private SandboxRecord sandbox;
    private DataOwner owner;

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void eachKeptSaveIsWholeAndNothingElseStays(long seed) {
        Random random = new Random(seed);
        serve();
        for (int step = 0; step < 60; step++) {
            DataSave base = saves().latest(owner);
            Map<String, List<String>> files = new TreeMap<>(model.get(base.number()));
            String path = "file" + random.nextInt(4);
            files.put(
                    path,
                    random.ints(random.nextInt(4), 0, 6)
                            .mapToObj(part -> "part" + part)
                            .toList());
            String removed = "file" + random.nextInt(12);
            files.remove(removed);
            // What an attempt that died has left.
            saves().prepare(sandbox, base, chunks("file" + random.nextInt(4), List.of("part" + random.nextInt(9))));
            assertThat(add(base, files)).isTrue();
            if (random.nextInt(4) == 0) {
                saves().keep(owner, saves().latest(owner), DataSaves.KeptFor.values()[1 + random.nextInt(2)]);
            }

            Set<String> needed = new HashSet<>();
            for (DataSave save : saves().all(owner)) {
                assertThat(read(save)).isEqualTo(model.get(save.number()));
                read(save).forEach((name, parts) -> parts.forEach(part -> needed.add(name + Hashes.sha256(part))));
            }
            assertThat(store.database()
                            .list(String.class, "select path || hash from data_chunks where project = ?", id()))
                    .containsExactlyInAnyOrderElementsOf(needed);
        }
        assertThat(saves().all(owner)).hasSizeBetween(6, 12);
    }

    @Test
    void noSaveComesFromAStaleBaseAnOlderEpochOrACopyOnTrial() {
        serve();
        Map<String, List<String>> files = Map.of("a", List.of("part"));
        assertThat(add(DataSave.NONE, files)).isTrue();
        assertThat(add(DataSave.NONE, files)).isFalse();

        store.sandboxes().unsettle(sandbox.key(), 2);
        assertThat(add(saves().latest(owner), files)).isFalse();

        sandbox = store.sandboxes().get(sandbox.key()).orElseThrow();
        store.sandboxes().moveData(sandbox, SandboxRecord.Data.ON_TRIAL, 2);
        assertThat(add(saves().latest(owner), files)).isFalse();
    }

    private void serve() {
        pass(submit(write("a", "")));
        sandbox = store.sandboxes().get(project().sandbox()).orElseThrow();
        owner = DataOwner.of(sandbox);
    }

    private boolean add(DataSave base, Map<String, List<String>> files) {
        Map<String, List<String>> before = model.get(base.number());
        List<DataFile> changed = new ArrayList<>();
        files.forEach((path, parts) -> {
            if (!parts.equals(before.get(path))) {
                List<String> fresh = parts.stream()
                        .filter(part -> !before.getOrDefault(path, List.of()).contains(part))
                        .toList();
                saves().prepare(sandbox, base, chunks(path, fresh));
                changed.add(new DataFile(
                        path,
                        DataFile.Kind.FILE,
                        0,
                        0,
                        0,
                        null,
                        false,
                        parts.stream().map(Hashes::sha256).toList()));
            }
        });
        DataSave save = new DataSave(base.number() + 1, Hashes.randomToken(), 1, files.size(), 0, Instant.now());
        model.put(save.number(), files);
        return saves().add(
                        sandbox,
                        base,
                        save,
                        changed,
                        before.keySet().stream()
                                .filter(path -> !files.containsKey(path))
                                .toList());
    }

    private Map<String, List<String>> read(DataSave save) {
        Map<String, List<String>> files = new HashMap<>();
        for (DataFile file : saves().files(owner, save)) {
            files.put(file.path(), new ArrayList<>());
            store.dataChunks()
                    .read(
                            owner,
                            file.path(),
                            file.chunks(),
                            chunk -> files.get(file.path()).add(new String(chunk, UTF_8)));
        }
        return files;
    }

    private static List<DataChunks.Chunk> chunks(String path, List<String> parts) {
        return parts.stream()
                .map(part -> new DataChunks.Chunk(path, Hashes.sha256(part), part.getBytes(UTF_8)))
                .toList();
    }

    private DataSaves saves() {
        return store.dataSaves();
    }
}
