package dev.pawl.api;

import dev.pawl.api.gateway.Gateway;
import dev.pawl.api.gateway.Sites;
import dev.pawl.core.Links;
import dev.pawl.core.MediaTypes;
import dev.pawl.core.ProjectWatches;
import dev.pawl.core.SignalRelay;
import dev.pawl.core.access.Credentials;
import dev.pawl.core.imports.ImportSettings;
import dev.pawl.runtime.Role;
import dev.pawl.runtime.RuntimeConfiguration;
import dev.pawl.runtime.restore.RestoreWatch;
import dev.pawl.store.command.Workspaces;
import dev.pawl.store.database.ChangeNotices;
import dev.pawl.store.project.Projects;
import dev.pawl.store.tenant.Tenants;
import dev.pawl.store.tenant.Tokens;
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
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;

/** Wires the API and the gateway. It can share a context, and its connections, with the worker's configuration. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration(exclude = ErrorMvcAutoConfiguration.class)
@EnableConfigurationProperties({ApiProperties.class, ImportProperties.class})
@ComponentScan({"dev.pawl.core", "dev.pawl.api.http", "dev.pawl.api.gateway"})
@Import(RuntimeConfiguration.class)
public class ApiConfiguration {
    @Bean
    Role apiRole() {
        return Role.API;
    }

    @Bean
    SignalRelay relay(Projects projects, Workspaces workspaces, WorkflowClient temporal) {
        ProjectSignals signals = new ProjectSignals(temporal);
        return new SignalRelay(projects, project -> {
            signals.lookAgain(project);
            if (workspaces.hasWork(project.id())) {
                signals.lookAtWorkspace(project);
            }
        });
    }

    @Bean
    ProjectWatches watches(ChangeNotices changes) {
        return new ProjectWatches(changes);
    }

    /** The web server stops only once its requests have ended, and a stream would never end by itself. */
    @Bean
    ApplicationListener<ContextClosedEvent> endWaitsOnStop(ProjectWatches watches) {
        return event -> watches.expireAll();
    }

    @Bean
    Gateway gateway(
            ApiProperties properties,
            Sites sites,
            ChangeNotices changes,
            SignalRelay relay,
            ProjectWatches watches,
            RestoreWatch restore) {
        return new Gateway(properties.gateway(), sites, changes, relay, watches, restore::mayBeOutdated);
    }

    @Bean
    Links links(ApiProperties properties, Gateway gateway, WorkflowClient temporal) {
        return new Links(
                gateway::previewUrl,
                properties.temporalUiUrl(),
                temporal.getOptions().getNamespace());
    }

    @Bean
    Credentials credentials(Tenants tenants, Tokens tokens, ApiProperties properties) {
        return new Credentials(tenants, tokens, properties.apiKey(), properties.adminKey());
    }

    @Bean
    ImportSettings importSettings(ImportProperties properties) {
        return properties.toSettings();
    }

    @Bean
    MediaTypes mediaTypes() {
        return fileName -> MediaTypeFactory.getMediaType(fileName)
                .orElse(MediaType.APPLICATION_OCTET_STREAM)
                .toString();
    }
}
