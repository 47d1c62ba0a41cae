package dev.pawl.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import dev.pawl.domain.command.CommandSpec;
import dev.pawl.domain.project.Wish;
import dev.pawl.store.command.Commands;
import dev.pawl.store.project.Event;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.upkeep.Leftovers;
import dev.pawl.store.upkeep.Leftovers.Aged;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class LeftoversTest extends OnEachEngine {
    private static final Instant LONG_AGO = Instant.EPOCH;

    private final Instant later = Instant.now().plusSeconds(3600);

    @Test
    void contentsStayWhileAFileALockfileOrAScreenshotRefersToThem() {
        submit(write("a.txt", "first"));
        submit(write("a.txt", "second"));
        store.progress().keepScreenshot(project().ref(), 1, bytes("picture"));
        store.database()
                .update(
                        id(),
                        handle -> handle.execute(
                                "insert into lockfiles values (?, 'key', 'lineage', 1, ?)",
                                id(),
                                store.blobs().put(handle, tenant, bytes("lock"))));
        assertThat(contents(later)).hasSize(4).noneMatch(Leftovers.Content::unused);
        assertThat(store.leftovers().removeContents(contents(later), later)).isZero();

        purge();

        assertThat(contents(LONG_AGO)).noneMatch(Leftovers.Content::unused);
        assertThat(contents(later)).allMatch(Leftovers.Content::unused);
        assertThat(store.leftovers().removeContents(contents(later), later)).isEqualTo(4);
        assertThat(contents(later)).isEmpty();
    }

    @Test
    void anotherTenantsCopyNeitherKeepsNorLosesAContent() {
        String other = Hashes.randomToken();
        store.tenants().addKey(other, "key-" + other);
        store.versions().submit(other, NAME, write("a.txt", "shared"), null);
        submit(write("a.txt", "shared"));
        purge();

        assertThat(store.leftovers().removeContents(contents(later), later)).isOne();
        assertThat(store.blobs().get(other, Hashes.sha256(bytes("shared")))).isPresent();
    }

    @Test
    void aContentThatIsSentAgainWhileItIsRemovedIsThereAfterwards() {
        for (int round = 0; round < 30; round++) {
            String text = "round " + round;
            submit(write("a.txt", text));
            purge();
            store.database()
                    .write(handle -> handle.execute("update blobs set touched_at = 1 where tenant = ?", tenant));
            Instant before = Instant.ofEpochMilli(2);
            List<Leftovers.Content> stale = contents(before);

            CompletableFuture<Integer> request = CompletableFuture.supplyAsync(() -> submit(write("a.txt", text)));
            while (!request.isDone()) {
                store.leftovers().removeContents(stale, before);
            }

            assertThat(store.trees().at(project().ref(), request.join()).read("a.txt"))
                    .contains(bytes(text));
            purge();
        }
    }

    @Test
    void oldEventsGoUpToTheCapAndABuildsStatusStays() {
        submit(write("a.txt", "a"));
        store.events().log(id(), 1, Event.LogSource.SERVER, Collections.nCopies(1198, "old"));
        store.events().notice(id(), Event.Notice.DATA_RESET, "old");
        store.database().write(handle -> handle.execute("update events set created_at = 1 where project = ?", id()));
        store.events().log(id(), 1, Event.LogSource.SERVER, List.of("new"));
        Instant before = Instant.ofEpochMilli(2);

        assertThat(store.leftovers().count(Aged.EVENTS, before, 5000)).isEqualTo(1200);
        assertThat(store.leftovers().remove(Aged.EVENTS, before, 700)).isEqualTo(700);
        assertThat(store.leftovers().remove(Aged.EVENTS, before, 700)).isEqualTo(500);

        assertThat(store.events().after(id(), 0, null, Event.Type.LOG, 10))
                .singleElement()
                .matches(event -> event.data().contains("new"));
        assertThat(store.events().after(id(), 0, null, Event.Type.BUILD, 10)).isNotEmpty();
    }

    @Test
    void aCommandsOutputGoesSomeTimeAfterItsEnd() {
        for (int command = 1; command <= 2; command++) {
            store.commands().submit(tenant, NAME, new CommandSpec("true", ".", Map.of(), 60), null);
            store.commands().print(id(), command, new Commands.Printed(5, "hello", ""));
        }
        store.commands().end(id(), 1, null);

        assertThat(store.leftovers().remove(Aged.OUTPUT, LONG_AGO, 10)).isZero();
        store.database().execute("update commands set ended_at = 1 where project = ? and id = 1", id());
        assertThat(store.leftovers().remove(Aged.OUTPUT, Instant.ofEpochMilli(2), 10))
                .isOne();

        assertThat(store.commands().output(id(), 1, 0, 10)).isEmpty();
        assertThat(store.commands().output(id(), 2, 0, 10)).hasSize(1);
    }

    @Test
    void oldScreenshotsGoExceptTheLiveVersions() {
        for (int version = 1; version <= 2; version++) {
            pass(submit(write("a.txt", "v" + version)));
            store.progress().keepScreenshot(project().ref(), version, bytes("picture " + version));
        }
        store.database().write(handle -> handle.execute("update builds set created_at = 1 where project = ?", id()));

        assertThat(store.leftovers().remove(Aged.SCREENSHOTS, Instant.ofEpochMilli(2), 10))
                .isOne();

        assertThat(build(1).screenshot()).isNull();
        assertThat(build(2).screenshot()).isNotNull();
    }

    @Test
    void aFaultStaysUntilItsProjectSleeps() {
        store.builds().begin(idAfterSubmit(), 1);
        store.faults().record(id(), 2, BuildError.of(ErrorCode.HTTP_ERROR, "detail"));

        removeFaultsAsIfLongAfter();
        assertThat(store.faults().explain(id(), 2, ErrorCode.HTTP_ERROR).message())
                .isEqualTo("detail");

        store.builds().fail(id(), 1, null);
        removeFaultsAsIfLongAfter();
        assertThat(store.faults().explain(id(), 2, ErrorCode.HTTP_ERROR).message())
                .isNotEqualTo("detail");
    }

    @Test
    void aLongPausedProjectIsAskedToStopUnlessAVisitCameFirst() {
        SandboxRecord sandbox = paused();
        assertThat(store.leftovers().sandboxesIn(SandboxRecord.State.PAUSED, later, 10_000))
                .contains(sandbox.key());
        assertThat(store.leftovers().expire(sandbox, LONG_AGO)).isFalse();

        store.projects().wakeForVisit(id());
        assertThat(store.leftovers().expire(sandbox, later)).isFalse();
        assertThat(project().wish()).isEqualTo(Wish.WAKE);

        store.projects().fulfilWish(id(), project().wishNumber());
        assertThat(store.leftovers().expire(sandbox, later)).isTrue();
        assertThat(project().wish()).isEqualTo(Wish.STOP);
    }

    @Test
    void aBuildKeepsALongPausedSandbox() {
        SandboxRecord sandbox = paused();
        submit(write("a.txt", "b"));

        assertThat(store.leftovers().expire(sandbox, later)).isFalse();
        assertThat(store.leftovers().pauseAgain(sandbox, later)).isFalse();
    }

    @Test
    void aProjectIsAwakeWhileItHasWorkOrARunningSandbox() {
        SandboxRecord sandbox = paused();
        assertThat(isAwake()).isFalse();

        String spare = boot(0);
        assertThat(isAwake()).isTrue();
        store.sandboxes().release(id(), spare, 0);
        assertThat(isAwake()).isFalse();

        store.leftovers().pauseAgain(sandbox, later);
        assertThat(isAwake()).isTrue();
    }

    private boolean isAwake() {
        store.projects().unsignalled(10_000).stream()
                .filter(due -> due.project().id().equals(id()))
                .forEach(store.projects()::markSignalled);
        return store.leftovers().awakeProjects().contains(project().ref());
    }

    private String idAfterSubmit() {
        submit(write("a.txt", "a"));
        return id();
    }

    private void removeFaultsAsIfLongAfter() {
        store.database().write(handle -> handle.execute("update projects set updated_at = 1 where id = ?", id()));
        store.leftovers().remove(Aged.FAULTS, Instant.ofEpochMilli(2), 10);
    }

    private SandboxRecord paused() {
        pass(submit(write("a.txt", "a")));
        store.sandboxes().paused(id(), project().sandbox(), 0);
        return store.sandboxes().get(project().sandbox()).orElseThrow();
    }

    private void purge() {
        String id = id();
        store.projects().delete(id);
        store.projects().purge(id);
    }

    private List<Leftovers.Content> contents(Instant before) {
        return store.leftovers().contentsAfter(tenant, "", before, 100).stream()
                .filter(content -> content.tenant().equals(tenant))
                .toList();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
