package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.Refusal;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.tenant.Quotas;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class QuotasTest extends OnEachEngine {
    @Test
    void projectsThatAskTogetherGetNoMoreSandboxesThanTheLimit() {
        store.quotas().set(tenant, new Quotas.Quota(3, null, null, null));
        List<String> projects =
                IntStream.range(0, 12).mapToObj(n -> newProject("p" + n)).toList();

        List<CompletableFuture<Boolean>> claims = projects.stream()
                .map(id -> CompletableFuture.supplyAsync(() -> claim(store, id), task -> new Thread(task).start()))
                .toList();

        assertThat(claims.stream().filter(CompletableFuture::join)).hasSize(3);
    }

    @Test
    void aTenantHasNoLimitOnSandboxesUntilThereIsAnother() {
        try (Store own = Store.open(engine.newDatabase(), Engine.KEY)) {
            own.tenants().addKey(tenant, "key");
            own.versions().submit(tenant, NAME, write("a", "1"), null);
            String id = own.projects().byName(tenant, NAME).orElseThrow().id();
            assertThat(IntStream.range(0, 16).allMatch(n -> claim(own, id))).isTrue();

            own.tenants().addKey("another", "another-key");

            assertThat(own.quotas().sandboxLimitReached(tenant, "new", null)).contains(15);
            assertThat(own.quotas().sandboxLimitReached(tenant, "new", 17)).isEmpty();
            assertThat(own.quotas().sandboxLimitReached("another", "new", null)).isEmpty();
            assertThat(own.quotas()
                            .sandboxLimitReached(
                                    tenant, own.sandboxes().of(id).get(0).key(), null))
                    .as("a retry keeps its slot")
                    .isEmpty();
        }
    }

    @Test
    void aTenantAtItsLimitPausesOnlyItsOwnProjects() {
        submit(write("a", "1"));
        pass(1);
        Instant later = Instant.now().plusSeconds(1);

        assertThat(store.sandboxes().makeRoomIn("another", later)).isEmpty();
        assertThat(store.sandboxes().makeRoomIn(tenant, later)).isPresent();
        assertThat(project().wish()).isEqualTo(Wish.PAUSE);
        // A pause left pending would count as room in other tests of this database.
        store.projects().fulfilWish(id(), project().wishNumber());
    }

    @Test
    void aProjectPastTheLimitIsRefusedUntilAnotherIsDeleted() {
        store.quotas().set(tenant, new Quotas.Quota(null, 2, null, null));
        newProject("one");
        String two = newProject("two");

        assertRefused(Refusal.Code.LIMIT_EXCEEDED, () -> newProject("three"));
        assertThat(newProject("two")).isEqualTo(two);
        store.projects().delete(two);
        assertThat(newProject("three")).isNotEqualTo(two);
    }

    @Test
    void aWaitIsNewsOnceAndABuildBehindItIsNotStalled() {
        submit(write("a", "1"));
        int queued = store.vitals().read().queued().count();

        assertThat(store.waits().note(id(), 2, "full", true)).isTrue();
        assertThat(store.waits().note(id(), 2, "full", true)).isFalse();
        assertThat(store.waits().note(id(), 2, "slow", false)).isTrue();
        assertThat(store.waits().note(id(), 4, "slow", false)).isTrue();
        assertThat(store.vitals().read().queued().count()).isEqualTo(queued - 1);
    }

    private String newProject(String name) {
        store.versions().submit(tenant, name, write("a", "1"), null);
        return store.projects().byName(tenant, name).orElseThrow().id();
    }

    private boolean claim(Store in, String projectId) {
        String key = Hashes.randomToken();
        return in.transactions()
                .get(
                        projectId,
                        () -> in.quotas().sandboxLimitReached(tenant, key, null).isEmpty()
                                && in.sandboxes()
                                        .claim(projectId, key, SandboxRecord.Role.PREVIEW, "template", 0)
                                        .isPresent());
    }

    @Test
    void aTenantAtItsStoredBytesGoesOnOnceItHasDeleted() {
        store.quotas().set(tenant, new Quotas.Quota(null, null, 100_000L, null));
        submit(write("a", "a".repeat(50_000)));
        store.attachments().put(tenant, NAME, "b", "text/plain", new byte[40_000]);

        assertRefused(Refusal.Code.LIMIT_EXCEEDED, () -> submit(write("c", "c".repeat(20_000))));
        assertRefused(
                Refusal.Code.LIMIT_EXCEEDED,
                () -> store.attachments().put(tenant, NAME, "c", "text/plain", new byte[20_000]));
        assertThat(store.versions().restore(id(), 1, null).build().version()).isEqualTo(2);

        store.attachments().delete(id(), "b");
        await().ignoreException(Refusal.class).until(() -> submit(write("c", "c".repeat(20_000))) == 3);
    }

    @Test
    void aBuildPastTheWaitingOnesIsRefusedUntilOneBegins() {
        store.quotas().set(tenant, new Quotas.Quota(null, null, null, 2));
        String first = newProject("one");
        newProject("two");
        store.builds().begin(first, 1);
        newProject("three");

        assertRefused(Refusal.Code.LIMIT_EXCEEDED, () -> newProject("four"));
        assertThat(store.projects().byName(tenant, "four")).isEmpty();
    }
}
