package dev.pawl.core.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pawl.domain.Refusal;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(20)
class BudgetTest {
    private final Budget budget = new Budget(100, 75, Duration.ofSeconds(15));

    @Test
    void aTenantAtItsShareLeavesRoomForAnother() {
        budget.take("greedy", 1000);

        assertThat(budget.takeIfFree("greedy", 1)).isEmpty();
        assertThat(budget.takeIfFree("modest", 26)).isEmpty();
        assertThat(budget.takeIfFree("modest", 25)).isPresent();
    }

    @Test
    void roomIsSavedUpForTheTenantThatHoldsLeast() {
        Budget.Hold first = budget.take("greedy", 25);
        Budget.Hold second = budget.take("greedy", 25);
        budget.take("greedy", 25);
        CompletableFuture<Budget.Hold> more = waitFor("greedy", 25);
        CompletableFuture<Budget.Hold> large = waitFor("modest", 70);

        first.close();
        budget.take("newcomer", 5).close();
        second.close();

        large.join().close();
        assertThat(more.join()).isNotNull();
    }

    @Test
    void aWaitThatRunsOutIsRefusedAndKeepsNothing() {
        Budget impatient = new Budget(100, 75, Duration.ZERO);
        Budget.Hold hold = impatient.take("one", 75);

        assertThatThrownBy(() -> impatient.take("two", 75))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo(Refusal.Code.BUSY));
        hold.close();
        hold.close();

        assertThat(impatient.takeIfFree("three", 75)).isPresent();
        assertThat(impatient.takeIfFree("four", 26)).isEmpty();
    }

    private CompletableFuture<Budget.Hold> waitFor(String tenant, long amount) {
        CompletableFuture<Budget.Hold> hold = new CompletableFuture<>();
        Thread waiter = Thread.ofPlatform().daemon().start(() -> hold.complete(budget.take(tenant, amount)));
        await().until(() -> waiter.getState() == Thread.State.TIMED_WAITING);
        return hold;
    }
}
