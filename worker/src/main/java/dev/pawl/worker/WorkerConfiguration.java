package dev.pawl.worker;

import dev.pawl.activities.Activities;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.runtime.Role;
import dev.pawl.runtime.RuntimeConfiguration;
import dev.pawl.runtime.Traces;
import dev.pawl.store.Store;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.tracing.Tracer;
import io.temporal.client.WorkflowClient;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;

/** Wires a worker. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties({WorkerProperties.class, CleanupProperties.class})
@Import({RuntimeConfiguration.class, WebhookWorkerConfiguration.class})
public class WorkerConfiguration {
    @Bean
    Role workerRole() {
        return Role.WORKER;
    }

    /** No default candidate, or Spring would take it for the application's executor. */
    @Bean(destroyMethod = "shutdownNow", defaultCandidate = false)
    @Qualifier("steps")
    StepThreads stepThreads(Tracer tracer) {
        return new StepThreads(tracer);
    }

    @Bean
    Activities activities(
            Store store,
            E2bClient e2b,
            WorkerProperties properties,
            Environment environment,
            @Qualifier("steps") StepThreads threads) {
        return new Activities(
                store, e2b, properties.forActivities(environment.getProperty("E2B_TEMPLATE", "pawl")), threads);
    }

    @Bean
    ObservedWork observedWork(
            Store store,
            Tracer tracer,
            Traces traces,
            MeterRegistry meters,
            Activities activities,
            @Qualifier("steps") StepThreads threads) {
        return new ObservedWork(
                store.vitals(), tracer, traces, new ActivityCounts(meters, activities.implementations()), threads);
    }

    @Bean
    RestoreCheck restoreCheck(Store store, WorkflowClient client, CleanupProperties cleanup, Environment environment) {
        return new RestoreCheck(store, client, cleanup, environment.getProperty("pawl.restore", ""));
    }

    @Bean
    RunningWorker runningWorker(
            WorkflowClient client, Activities activities, CleanupProperties cleanup, ObservedWork observed) {
        return new RunningWorker(client, activities, cleanup, observed);
    }
}
