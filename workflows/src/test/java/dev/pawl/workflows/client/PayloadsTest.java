package dev.pawl.workflows.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pawl.workflows.Needs;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PayloadsTest {
    record Later(
            int from,
            String sandbox,
            List<String> list,
            Set<String> set,
            Map<String, String> map,
            boolean on,
            Integer port) {}

    @Test
    void aPayloadOpensWithFieldsAddedAndRemoved() {
        var payload =
                Payloads.CONVERTER.toPayload(new Needs(3, true, true, true)).orElseThrow();

        assertThat(Payloads.CONVERTER.fromPayload(payload, Later.class, Later.class))
                .isEqualTo(new Later(3, "", List.of(), Set.of(), Map.of(), false, null));
    }

    @Test
    void everyConnectionReadsPayloadsSo() {
        var client = TemporalConnection.connect(Map.of("TEMPORAL_ADDRESS", "127.0.0.1:1")::get);
        client.getWorkflowServiceStubs().shutdownNow();

        assertThat(client.getOptions().getDataConverter()).isSameAs(Payloads.CONVERTER);
    }
}
