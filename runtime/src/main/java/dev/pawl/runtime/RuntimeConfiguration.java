package dev.pawl.runtime;

import dev.pawl.domain.webhook.AddressRule;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bConfig;
import dev.pawl.runtime.restore.Namespaces;
import dev.pawl.runtime.restore.RestoreWatch;
import dev.pawl.runtime.restore.Restores;
import dev.pawl.runtime.restore.WithdrawalRelay;
import dev.pawl.store.Store;
import dev.pawl.store.upkeep.HealthQueries;
import dev.pawl.workflows.client.TemporalConnection;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.temporal.client.WorkflowClient;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.PropertySource;
import org.springframework.core.env.Environment;

/** Wires what a process has once, whether it is a worker, an API or both. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@EnableConfigurationProperties(ManagementProperties.class)
@Import(StoreParts.class)
@PropertySource("classpath:dev/pawl/runtime/defaults.properties")
public class RuntimeConfiguration {
    @Bean
    Store store(Environment environment, MeterRegistry meters, Traces traces) {
        Store store = Store.open(
                environment.getRequiredProperty("pawl.database.url"),
                environment.getRequiredProperty("pawl.encryption-key"));
        store.reportTo(new BuildReports(meters, traces));
        return store;
    }

    @Bean
    E2bClient e2bClient(Environment environment, MeterRegistry meters, Tracer tracer) {
        return new E2bClient(
                E2bConfig.fromEnvironment(
                        Stream.of("E2B_API_KEY", "E2B_DOMAIN", "E2B_API_URL", "E2B_SANDBOX_URL", "E2B_PROXY_URL")
                                .collect(Collectors.toMap(name -> name, name -> environment.getProperty(name, "")))),
                new E2bCalls(meters, tracer));
    }

    @Bean
    WorkflowClient workflowClient(Environment environment) {
        return TemporalConnection.connect(environment::getProperty);
    }

    @Bean
    AddressRule webhookAddresses(Environment environment) {
        List<String> allowed = Binder.get(environment)
                .bind(AddressRule.PROPERTY, Bindable.listOf(String.class))
                .orElseGet(List::of);
        return new AddressRule(allowed);
    }

    @Bean
    Traces traces(Tracer tracer, Propagator propagator) {
        return new Traces(tracer, propagator);
    }

    @Bean
    Restores restores(Store store, WorkflowClient temporal) {
        return new Restores(new Namespaces(temporal), store.deployment(), store.recovery(), store.withdrawals());
    }

    @Bean
    RestoreWatch restoreWatch(Restores restores) {
        return new RestoreWatch(restores);
    }

    @Bean
    WithdrawalRelay withdrawalRelay(Restores restores, RestoreWatch watch, Store store) {
        return new WithdrawalRelay(restores, watch, store.withdrawals());
    }

    @Bean
    Health health(
            HealthQueries vitals,
            WorkflowClient temporal,
            RestoreWatch restore,
            MeterRegistry meters,
            List<Role> roles) {
        Health health = new Health(vitals, temporal, restore, roles);
        new Gauges(health, roles).bindTo(meters);
        return health;
    }

    @Bean
    ManagementServer managementServer(ManagementProperties properties, PrometheusRegistry metrics, Health health) {
        return new ManagementServer(properties, metrics, health);
    }
}
