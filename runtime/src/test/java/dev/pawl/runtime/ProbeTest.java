package dev.pawl.runtime;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;

class ProbeTest {
    @Test
    void aDependencyThatFailsOrHangsIsDownUntilItAnswersAgain() {
        AtomicBoolean refusing = new AtomicBoolean();
        ReentrantLock frozen = new ReentrantLock();
        try (Probe<String> probe = new Probe<>("test", Duration.ofMillis(50), () -> {
            frozen.lock();
            frozen.unlock();
            if (refusing.get()) {
                throw new IllegalStateException("refused");
            }
            return "fine";
        })) {
            await().until(() -> probe.answer().isPresent());
            refusing.set(true);
            await().until(() -> probe.answer().isEmpty());
            refusing.set(false);
            await().until(() -> probe.answer().isPresent());
            frozen.lock();
            await().until(() -> probe.answer().isEmpty());
            frozen.unlock();
            await().until(() -> probe.answer().isPresent());
        }
    }
}
