package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.Blueprint;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.sandbox.Spare;
import dev.pawl.store.sandbox.Spares;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SparePoolTest extends OnEachEngine {
    @Test
    void ofManyBuildsOneClaimsASpare() {
        submit(write("index.html", "hello"));
        String spare = ready("base");
        List<SandboxRecord> claims = IntStream.range(0, 8)
                .mapToObj(index -> {
                    store.versions().submit(tenant, "app" + index, write("index.html", "hello"), null);
                    String project = store.projects()
                            .byName(tenant, "app" + index)
                            .orElseThrow()
                            .id();
                    return store.sandboxes()
                            .claim(project, Hashes.randomToken(), SandboxRecord.Role.PREVIEW, "pawl", 1)
                            .orElseThrow();
                })
                .toList();

        List<SandboxRecord> winners = claims.parallelStream()
                .filter(claim -> store.spares().claim(spare, claim))
                .toList();

        assertThat(winners)
                .singleElement()
                .extracting(SandboxRecord::key)
                .isEqualTo(store.sandboxes().thatWas(spare).orElseThrow().key());
        assertThat(store.spares().ready(tenant)).isEmpty();
    }

    @Test
    void aRecordThatHasAskedForASandboxAgainGetsNoSpare() {
        submit(write("index.html", "hello"));
        String key = Hashes.randomToken();
        SandboxRecord stalled = store.sandboxes()
                .claim(id(), key, SandboxRecord.Role.PREVIEW, "pawl", 1)
                .orElseThrow();
        store.sandboxes().claim(id(), key, SandboxRecord.Role.PREVIEW, "pawl", 1);

        assertThat(store.spares().claim(ready("base"), stalled)).isFalse();
        assertThat(store.spares().ready(tenant)).hasSize(1);
    }

    @Test
    void thePoolKeepsToItsBounds() {
        IntStream.range(0, Spares.PER_BLUEPRINT).forEach(_ -> ready("same"));
        assertThat(store.spares().order(tenant, blueprint("same"), Spares.PER_BLUEPRINT))
                .isEmpty();

        IntStream.range(0, Spares.PER_TENANT - 1).forEach(index -> ready("other" + index));
        assertThat(store.spares().surplus(tenant)).hasSize(Spares.PER_BLUEPRINT - 1);
    }

    @Test
    void aBlueprintThatFailedIsNotOrderedAgainAtOnce() {
        String id = store.spares().order(tenant, blueprint("bad"), 4).orElseThrow();
        store.spares().move(id, Spare.State.MAKING, Spare.State.FAILED);

        assertThat(store.spares().order(tenant, blueprint("bad"), 4)).isEmpty();
    }

    private String ready(String base) {
        String id = store.spares()
                .order(tenant, blueprint(base), Spares.PER_BLUEPRINT)
                .orElseThrow();
        store.spares().move(id, Spare.State.MAKING, Spare.State.READY);
        return id;
    }

    private static Blueprint blueprint(String base) {
        return new Blueprint("pawl", base, null, null);
    }
}
