package dev.pawl.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class JsonCostTest {
    @Test
    void aBodyCostsWhatItsParseMakes() throws IOException {
        String text = "a".repeat(1_000_000);

        assertThat(cost("\"" + text + "\"")).as("one string").isEqualTo(4_000_000);
        assertThat(cost("\"" + "\\\",[".repeat(250_000) + "\""))
                .as("JSON inside a string")
                .isEqualTo(4_000_000);
        assertThat(cost("\"é" + text + "\"")).as("a wide string").isGreaterThan(6_000_000);
        assertThat(cost("\"\\u8a9e" + text + "\"")).as("one that is escaped").isGreaterThan(6_000_000);
        assertThat(cost("\"" + text)).as("one that never ends").isEqualTo(3_000_000);
        assertThat(cost("[" + "{},".repeat(100_000))).as("many small values").isGreaterThan(19_000_000);
    }

    private static long cost(String json) throws IOException {
        JsonCost cost = new JsonCost();
        cost.write(json.getBytes(UTF_8));
        return cost.heapBytes();
    }
}
