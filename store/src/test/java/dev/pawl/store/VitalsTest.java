package dev.pawl.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pawl.domain.build.Build;
import dev.pawl.domain.build.BuildStatus;
import dev.pawl.store.database.CommitListener;
import dev.pawl.store.database.Database;
import dev.pawl.store.sandbox.SandboxRecord;
import dev.pawl.store.upkeep.HealthQueries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class VitalsTest extends OnEachEngine implements CommitListener {
    private final List<BuildStatus> verdicts = new ArrayList<>();
    private Duration awake = Duration.ZERO;

    @BeforeEach
    void listen() {
        store.reportTo(this);
        submit(write("a", "1"));
    }

    @AfterEach
    void stopListening() {
        store.reportTo(new CommitListener() {});
    }

    @Override
    public void buildEnded(Build build) {
        verdicts.add(build.status());
    }

    @Override
    public void sandboxRan(SandboxRecord.Role role, Duration time) {
        awake = awake.plus(time);
    }

    @Test
    void aVerdictIsReportedOnceAndOnlyIfItIsCommitted() {
        assertThatThrownBy(() -> store.transactions().get(id(), () -> {
                    store.builds().cancel(id(), 1);
                    throw new IllegalStateException("undone");
                }))
                .hasMessage("undone");
        pass(1);
        pass(1);
        store.builds().fail(id(), 1, null);

        assertThat(verdicts).containsExactly(BuildStatus.READY);
    }

    @Test
    void onlyTimeAwakeIsMeteredAndNoneOfItTwice() {
        long start = Database.now();
        String key = boot(0);
        await().until(() -> {
            store.sandboxes().renewed(key, false);
            return awake.toMillis() >= 200;
        });
        store.sandboxes().serve(id(), key, 0);
        store.sandboxes().paused(id(), key, 0);
        Duration atPause = awake;
        long pausedAt = Database.now();
        await().until(() -> Database.now() > pausedAt + 50);
        store.sandboxes().paused(id(), key, 0);
        store.sandboxes().release(id(), key, 0);

        assertThat(awake).isEqualTo(atPause).isLessThanOrEqualTo(Duration.ofMillis(pausedAt - start));
    }

    @Test
    void aBuildBehindItsProjectsOwnIsNotQueuedForAWorker() {
        HealthQueries.Reading before = store.vitals().read();
        store.builds().begin(id(), 1);
        submit(write("a", "2"));
        HealthQueries.Reading after = store.vitals().read();

        assertThat(after.queued().count()).isEqualTo(before.queued().count() - 1);
        assertThat(after.running().count()).isEqualTo(before.running().count() + 1);
    }

    @Test
    void aSweepKeepsOnlyItsLastSuccess() {
        store.vitals().sweepSucceeded(tenant);
        long first = Database.now();
        await().until(() -> Database.now() > first);
        store.vitals().sweepSucceeded(tenant);

        assertThat(store.vitals().read().sweeps().get(tenant).toEpochMilli()).isGreaterThan(first);
    }

    @Test
    void aFailedStatementDoesNotQuoteItsArguments() {
        assertThatThrownBy(() -> store.database().read(handle -> handle.execute("select ? from nowhere", "private")))
                .hasMessageNotContaining("private");
    }
}
