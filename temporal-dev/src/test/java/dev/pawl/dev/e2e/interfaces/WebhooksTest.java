package dev.pawl.dev.e2e.interfaces;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.pawl.dev.e2e.App;
import dev.pawl.dev.e2e.Receiver;
import dev.pawl.dev.e2e.Stack;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.client.WorkflowClient;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class WebhooksTest {
    private final Stack stack = Stack.shared();

    @Test
    void aVerdictArrivesSignedAndIsRetriedWhileAnotherReceiverHangs() throws Exception {
        try (Receiver hanging = new Receiver(stack);
                Receiver receiver = new Receiver(stack, "build.ready");
                App app = stack.newApp("hooks")) {
            hanging.call("POST", "/test");
            hanging.next();
            App.assertStatus(
                    app.change(Map.of("files", App.files(App.nodeApp("Hello")), "message", "Café ☕")), "ready");

            Receiver.Message first = receiver.next();
            first.answer().with(500);
            Receiver.Message second = receiver.next();
            assertThat(receiver.lastDelivery().path("error").asString()).isEqualTo("The receiver answered 500.");
            second.answer().with(204);

            JsonNode event = second.verifiedWith(receiver.secret);
            assertThat(event.path("type").asString()).isEqualTo("build.ready");
            assertThat(event.at("/data/project").asString()).isEqualTo(app.name());
            assertThat(event.at("/data/message").asString()).isEqualTo("Café ☕");
            assertThat(second.id() + second.body()).isEqualTo(first.id() + first.body());
            assertThatThrownBy(() -> second.verifiedWith(hanging.secret))
                    .isInstanceOf(WebhookVerificationException.class);

            WorkflowClient temporal = stack.bean(WorkflowClient.class);
            await().atMost(App.PATIENCE)
                    .until(() -> temporal.newUntypedWorkflowStub(receiver.id)
                                    .describe()
                                    .getStatus()
                            == WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_COMPLETED);
            assertThat(receiver.lastDelivery().path("status").asString()).isEqualTo("delivered");
            assertThat(temporal.fetchHistory(receiver.id).getHistory().toString())
                    .contains(second.id())
                    .doesNotContain("whsec_", "t0ken", app.name());
        }
    }

    @Test
    void bothSecretsSignAfterARotationAndA410DisablesTheWebhook() throws Exception {
        try (Receiver receiver = new Receiver(stack, "webhook.test")) {
            String rotated = receiver.call("POST", "/rotate").path("secret").asString();
            receiver.call("POST", "/test");
            Receiver.Message message = receiver.next();
            assertThat(message.verifiedWith(rotated)).isEqualTo(message.verifiedWith(receiver.secret));

            message.answer().with(410);
            await().atMost(App.PATIENCE)
                    .until(() -> !receiver.call("GET", "").path("enabled").asBoolean());
            assertThat(receiver.lastDelivery().path("status").asString()).isEqualTo("failed");

            receiver.call("POST", "/deliveries/" + message.id() + "/resend");
            Receiver.Message again = receiver.next();
            again.answer().with(200);
            assertThat(again.id()).isEqualTo(message.id());
        }
    }
}
