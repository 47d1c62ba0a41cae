package dev.pawl.worker;

import dev.pawl.domain.AddressRule;
import dev.pawl.store.Store;
import io.temporal.client.WorkflowClient;
import java.util.List;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
class WebhookWorkerConfiguration {
    @Bean
    WebhookWorker webhookWorker(WorkflowClient client, Store store, Environment environment) {
        List<String> allowed = Binder.get(environment)
                .bind(AddressRule.PROPERTY, Bindable.listOf(String.class))
                .orElseGet(List::of);
        return new WebhookWorker(client, store, new AddressRule(allowed));
    }
}
