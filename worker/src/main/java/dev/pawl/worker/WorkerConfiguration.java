package dev.pawl.worker;

import dev.pawl.activities.Activities;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.e2b.client.E2bConfig;
import dev.pawl.store.Store;
import dev.pawl.workflows.client.TemporalConnection;
import io.temporal.client.WorkflowClient;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Wires a worker. The store and the two clients are shared with the API when both run in one process. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({WorkerProperties.class, CleanupProperties.class})
@Import(WebhookWorkerConfiguration.class)
public class WorkerConfiguration {
    @Bean
    @ConditionalOnMissingBean
    Store store(Environment environment) {
        return Store.open(
                environment.getRequiredProperty("pawl.database.url"),
                environment.getRequiredProperty("pawl.encryption-key"));
    }

    @Bean
    @ConditionalOnMissingBean
    E2bClient e2bClient(Environment environment) {
        return new E2bClient(E2bConfig.fromEnvironment(
                Stream.of("E2B_API_KEY", "E2B_DOMAIN", "E2B_API_URL", "E2B_SANDBOX_URL", "E2B_PROXY_URL")
                        .collect(Collectors.toMap(name -> name, name -> environment.getProperty(name, "")))));
    }

    @Bean
    @ConditionalOnMissingBean
    WorkflowClient workflowClient(Environment environment) {
        return TemporalConnection.connect(environment::getProperty);
    }

    @Bean
    Activities activities(Store store, E2bClient e2b, WorkerProperties properties, Environment environment) {
        return new Activities(store, e2b, properties.forActivities(environment.getProperty("E2B_TEMPLATE", "pawl")));
    }

    @Bean
    RestoreCheck restoreCheck(Store store, WorkflowClient client, CleanupProperties cleanup) {
        return new RestoreCheck(store, client, cleanup);
    }

    @Bean
    RunningWorker runningWorker(WorkflowClient client, Activities activities, CleanupProperties cleanup) {
        return new RunningWorker(client, activities, cleanup);
    }
}
