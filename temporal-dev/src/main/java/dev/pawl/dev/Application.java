package dev.pawl.dev;

import static org.springframework.core.env.StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;

import dev.pawl.api.ApiConfiguration;
import dev.pawl.worker.WorkerConfiguration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.boot.Banner;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** The worker and the API in one Spring context. */
@Configuration(proxyBeanMethods = false)
@Import({WorkerConfiguration.class, ApiConfiguration.class})
class Application {
    private static final Map<String, Object> DEFAULTS = Map.of(
            // Not the working folder, which may be somebody's Spring project.
            "spring.config.location", "optional:classpath:/",
            // An open event stream would hold Ctrl-C up.
            "server.shutdown", "immediate",
            "pawl.webhooks.allowed-networks", "127.0.0.0/8,::1",
            "spring.application.name", "pawl",
            "logging.pattern.correlation", "%replace([%X{project} v%X{version}] ){'\\[ v] | v(?=])', ''}",
            "logging.register-shutdown-hook", "false");

    /**
     * Returns once the context serves.
     *
     * @param afterLogging runs when log lines have somewhere to go
     * @param beforeBeans runs when Spring has done all that it can do alone
     */
    static ConfigurableApplicationContext run(
            Map<String, String> properties,
            Map<String, String> variables,
            Runnable afterLogging,
            Runnable beforeBeans) {
        var environment = new StandardEnvironment();
        String system = SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment
                .getPropertySources()
                .replace(system, new SystemEnvironmentPropertySource(system, new HashMap<>(variables)));
        environment.getPropertySources().addFirst(new MapPropertySource("dev", new HashMap<>(properties)));
        return new SpringApplicationBuilder(Application.class)
                .environment(environment)
                .properties(DEFAULTS)
                .bannerMode(Banner.Mode.OFF)
                .registerShutdownHook(false)
                .initializers(context -> {
                    afterLogging.run();
                    context.addBeanFactoryPostProcessor(beans -> beforeBeans.run());
                })
                .run();
    }
}
