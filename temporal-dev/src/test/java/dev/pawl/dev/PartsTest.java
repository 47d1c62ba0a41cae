package dev.pawl.dev;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class PartsTest {
    private final Parts parts = new Parts(Duration.ofSeconds(1));
    private final List<String> stopped = new CopyOnWriteArrayList<>();

    @Test
    void aPartThatHangsIsNamedAndTheOthersStillStop() {
        parts.add("First", () -> stopped.add("first"));
        parts.add("Second", () -> new CountDownLatch(1).await());
        parts.add("Third", () -> stopped.add("third"));

        assertThat(parts.stop())
                .singleElement()
                .asString()
                .contains("Second did not stop cleanly", "took more than 1 s", "waiting in dev.pawl.dev.PartsTest");
        assertThat(stopped).containsExactly("third", "first");
    }

    @Test
    void aPartThatComesAfterTheStopIsStoppedToo() {
        parts.stop();

        assertThatThrownBy(() -> parts.add("Late", () -> stopped.add("late"))).isInstanceOf(StartException.class);
        assertThat(stopped).containsExactly("late");
    }
}
