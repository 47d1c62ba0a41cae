package dev.pawl.api.http;

import dev.pawl.api.service.Watches;
import dev.pawl.api.service.WebhookService;
import dev.pawl.domain.AddressRule;
import dev.pawl.store.Store;
import java.util.List;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

@Configuration(proxyBeanMethods = false)
class WebhookConfiguration {
    @Bean
    WebhookService webhookService(Store store, Watches watches, Environment environment) {
        List<String> allowed = Binder.get(environment)
                .bind(AddressRule.PROPERTY, Bindable.listOf(String.class))
                .orElseGet(List::of);
        return new WebhookService(store, watches, new AddressRule(allowed));
    }
}
