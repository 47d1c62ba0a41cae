package dev.pawl.worker;

import dev.pawl.activities.Activities;
import dev.pawl.activities.ActivitySettings;
import dev.pawl.activities.attempt.StepExecutor;
import dev.pawl.activities.webhook.DeliveryRounds;
import dev.pawl.domain.webhook.AddressRule;
import dev.pawl.runtime.Role;
import dev.pawl.runtime.RuntimeConfiguration;
import dev.pawl.runtime.Traces;
import dev.pawl.runtime.restore.RestoreWatch;
import dev.pawl.runtime.restore.Restores;
import dev.pawl.store.Store;
import dev.pawl.store.upkeep.HealthQueries;
import dev.pawl.store.webhook.Deliveries;
import dev.pawl.store.webhook.Webhooks;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.tracing.Tracer;
import io.temporal.client.WorkflowClient;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Wires a worker. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({WorkerProperties.class, CleanupProperties.class})
@ComponentScan({"dev.pawl.activities", "dev.pawl.core.sandbox", "dev.pawl.core.secrets", "dev.pawl.core.memory"})
@Import(RuntimeConfiguration.class)
public class WorkerConfiguration {
    @Bean
    Role workerRole() {
        return Role.WORKER;
    }

    /** It is no executor itself, or Spring would take it for the application's. */
    @Bean
    StepExecutor stepExecutor(Tracer tracer) {
        return new StepExecutor(new StepThreads(tracer));
    }

    @Bean
    ActivitySettings activitySettings(WorkerProperties properties, Environment environment) {
        return properties.forActivities(environment.getProperty("E2B_TEMPLATE", "pawl"));
    }

    @Bean
    WorkObserver observedWork(
            HealthQueries vitals,
            Tracer tracer,
            Traces traces,
            MeterRegistry meters,
            Activities activities,
            StepExecutor threads) {
        return new WorkObserver(
                vitals, tracer, traces, new ActivityCounts(meters, activities.implementations()), threads.service());
    }

    @Bean
    RestoreCheck restoreCheck(
            Restores restores, RestoreWatch watch, Store store, WorkflowClient client, Environment environment) {
        return new RestoreCheck(
                restores,
                watch,
                store.projects(),
                store.commands(),
                client,
                environment.getProperty("pawl.restore", ""));
    }

    @Bean
    WebhookWorker webhookWorker(WorkflowClient client, Webhooks webhooks, Deliveries deliveries, AddressRule rule) {
        return new WebhookWorker(client, deliveries, () -> new DeliveryRounds(webhooks, deliveries, rule));
    }

    @Bean
    RunningWorker runningWorker(
            WorkflowClient client, Activities activities, CleanupProperties cleanup, WorkObserver observed) {
        return new RunningWorker(client, activities, cleanup, observed);
    }
}
