package dev.pawl.worker;

import dev.pawl.activities.webhook.DeliveryRounds;
import dev.pawl.domain.webhook.AddressRule;
import dev.pawl.store.webhook.Deliveries;
import dev.pawl.store.webhook.Webhooks;
import io.temporal.client.WorkflowClient;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class WebhookWorkerConfiguration {
    @Bean
    WebhookWorker webhookWorker(WorkflowClient client, Webhooks webhooks, Deliveries deliveries, AddressRule rule) {
        return new WebhookWorker(client, deliveries, () -> new DeliveryRounds(webhooks, deliveries, rule));
    }
}
