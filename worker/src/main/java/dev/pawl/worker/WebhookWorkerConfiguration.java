package dev.pawl.worker;

import dev.pawl.domain.AddressRule;
import dev.pawl.store.Store;
import io.temporal.client.WorkflowClient;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class WebhookWorkerConfiguration {
    @Bean
    WebhookWorker webhookWorker(WorkflowClient client, Store store, AddressRule rule) {
        return new WebhookWorker(client, store, rule);
    }
}
