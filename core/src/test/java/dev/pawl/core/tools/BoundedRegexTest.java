package dev.pawl.core.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pawl.domain.Limits;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class BoundedRegexTest {
    @Test
    void runsOutOfTimeInTheMiddleOfOneLine() {
        String line = "a".repeat(Limits.FILE_BYTES);
        BoundedRegex search = new BoundedRegex("[ab]{1000}c", false, Duration.ofMillis(100));

        assertThatThrownBy(() -> search.find(line)).isInstanceOf(BoundedRegex.OutOfTime.class);
    }

    @Test
    void takesTheRepeatsThatPeopleWrite() {
        BoundedRegex uuid = new BoundedRegex("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", true, Duration.ofMinutes(1));

        assertThat(uuid.find("id 123E4567-e89b-12d3-a456-426614174000")).isEqualTo(3);
    }
}
