package dev.pawl.api.http;

import dev.pawl.api.service.Watches;
import dev.pawl.api.service.WebhookService;
import dev.pawl.domain.AddressRule;
import dev.pawl.store.Store;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class WebhookConfiguration {
    @Bean
    WebhookService webhookService(Store store, Watches watches, AddressRule rule) {
        return new WebhookService(store, watches, rule);
    }
}
