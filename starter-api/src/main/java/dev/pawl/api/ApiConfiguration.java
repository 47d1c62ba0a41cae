package dev.pawl.api;

import dev.pawl.api.gateway.Gateway;
import dev.pawl.api.imports.ImportService;
import dev.pawl.api.imports.ImportSettings;
import dev.pawl.api.service.Browser;
import dev.pawl.api.service.BuildService;
import dev.pawl.api.service.CommandService;
import dev.pawl.api.service.EventService;
import dev.pawl.api.service.FileService;
import dev.pawl.api.service.Links;
import dev.pawl.api.service.ProjectService;
import dev.pawl.api.service.Relay;
import dev.pawl.api.service.TransferService;
import dev.pawl.api.service.Watches;
import dev.pawl.api.tools.Toolbox;
import dev.pawl.e2b.client.E2bClient;
import dev.pawl.runtime.Role;
import dev.pawl.runtime.RuntimeConfiguration;
import dev.pawl.store.Store;
import dev.pawl.workflows.client.ProjectSignals;
import io.temporal.client.WorkflowClient;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.ContextClosedEvent;

/** Wires the API and the gateway. It can share a context, and its connections, with the worker's configuration. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration(exclude = ErrorMvcAutoConfiguration.class)
@EnableConfigurationProperties({ApiProperties.class, ImportSettings.class})
@ComponentScan("dev.pawl.api.http")
@Import(RuntimeConfiguration.class)
public class ApiConfiguration {
    @Bean
    Role apiRole() {
        return Role.API;
    }

    @Bean
    Relay relay(Store store, WorkflowClient temporal) {
        ProjectSignals signals = new ProjectSignals(temporal);
        return new Relay(store.projects(), project -> {
            signals.lookAgain(project);
            if (store.workspaces().hasWork(project.id())) {
                signals.lookAtWorkspace(project);
            }
        });
    }

    @Bean
    Watches watches(Store store) {
        return new Watches(store.changes());
    }

    /** The web server stops only once its requests have ended, and a stream would never end by itself. */
    @Bean
    ApplicationListener<ContextClosedEvent> endWaitsOnStop(Watches watches) {
        return event -> watches.expireAll();
    }

    @Bean
    Gateway gateway(ApiProperties properties, Store store, E2bClient e2b, Relay relay, Watches watches) {
        return new Gateway(properties.gateway(), store, e2b, relay, watches);
    }

    @Bean
    Links links(ApiProperties properties, Gateway gateway, WorkflowClient temporal) {
        return new Links(
                gateway::previewUrl,
                properties.temporalUiUrl(),
                temporal.getOptions().getNamespace());
    }

    @Bean
    BuildService buildService(Store store, Relay relay, Watches watches, Links links) {
        return new BuildService(store, relay, watches, links);
    }

    @Bean
    ProjectService projectService(Store store, Relay relay, Watches watches, Links links, BuildService builds) {
        return new ProjectService(store, relay, watches, links, builds);
    }

    @Bean
    CommandService commandService(Store store, Relay relay, Watches watches, Links links) {
        return new CommandService(store, relay, watches, links);
    }

    @Bean
    TransferService transferService(Store store, Relay relay) {
        return new TransferService(store, relay);
    }

    @Bean
    ImportService importService(ImportSettings settings, Store store, BuildService builds) {
        return new ImportService(settings, store, builds);
    }

    @Bean
    Browser browser(Store store, E2bClient e2b, Relay relay, Watches watches) {
        return new Browser(store, e2b, relay, watches);
    }

    @Bean
    Toolbox toolbox(
            FileService files,
            BuildService builds,
            EventService events,
            ImportService imports,
            CommandService commands,
            Browser browser) {
        return new Toolbox(files, builds, events, imports, commands, browser);
    }

    @Bean
    FileService fileService(Store store) {
        return new FileService(store);
    }

    @Bean
    EventService eventService(Store store) {
        return new EventService(store);
    }
}
