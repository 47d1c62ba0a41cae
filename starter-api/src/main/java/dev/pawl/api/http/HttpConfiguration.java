package dev.pawl.api.http;

import dev.pawl.core.access.Credentials;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.runtime.restore.RestoreWatch;
import dev.pawl.store.project.Projects;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import org.apache.coyote.http11.AbstractHttp11Protocol;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverters;
import org.springframework.web.servlet.config.annotation.AsyncSupportConfigurer;
import org.springframework.web.servlet.config.annotation.ContentNegotiationConfigurer;
import org.springframework.web.servlet.config.annotation.CorsRegistry;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import tools.jackson.databind.json.JsonMapper;

/** How the web server must behave. It is code, not properties, so that it holds in any context that imports it. */
@Configuration(proxyBeanMethods = false)
@EnableConfigurationProperties(RequestLimits.class)
class HttpConfiguration implements WebMvcConfigurer {
    private final Projects projects;
    private final Credentials credentials;
    private final RequestBudget requests;
    private final RestoreWatch restore;

    HttpConfiguration(Projects projects, Credentials credentials, RequestBudget requests, RestoreWatch restore) {
        this.restore = restore;
        this.projects = projects;
        this.credentials = credentials;
        this.requests = requests;
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new Authentication(credentials, projects, restore))
                .addPathPatterns("/v1/**");
        registry.addInterceptor(requests).addPathPatterns("/v1/**");
    }

    /** Any origin will do, since no cookie is ever taken as proof. */
    @Override
    public void addCorsMappings(CorsRegistry registry) {
        Authentication.STREAMS.forEach(route -> registry.addMapping(route).allowedMethods("GET"));
    }

    /** Each wait has its own limit. */
    @Override
    public void configureAsyncSupport(AsyncSupportConfigurer configurer) {
        configurer.setDefaultTimeout(-1);
    }

    /** Otherwise a change could be stored and then answered with a 406. */
    @Override
    public void configureContentNegotiation(ContentNegotiationConfigurer configurer) {
        configurer.ignoreAcceptHeader(true).defaultContentType(MediaType.APPLICATION_JSON, MediaType.ALL);
    }

    @Override
    public void configureMessageConverters(HttpMessageConverters.ServerBuilder converters) {
        converters.addCustomConverter(new LazyReply.Converter());
    }

    @Bean
    JsonMapper apiJsonMapper() {
        return StrictJson.mapper();
    }

    @Bean
    FilterRegistrationBean<Filter> apiRequests(NodeBudget budget) {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>((request, response, chain) -> {
            try (ApiRequest bounded = new ApiRequest((HttpServletRequest) request, budget)) {
                chain.doFilter(bounded, response);
            }
        });
        registration.setOrder(Ordered.HIGHEST_PRECEDENCE);
        return registration;
    }

    @Bean
    WebServerFactoryCustomizer<TomcatServletWebServerFactory> apiTomcat(RequestLimits limits) {
        // Tomcat would log a malformed request's line or header, with the token or key in it.
        System.setProperty("org.apache.juli.logging.UserDataHelper.CONFIG", "NONE");
        return factory -> {
            factory.addContextCustomizers(
                    context -> context.getParent().getPipeline().addValve(new ProblemValve()));
            factory.addConnectorCustomizers(connector -> {
                connector.setEncodedSolidusHandling("passthrough");
                // Bodies are never forms.
                connector.setParseBodyMethods("");
                AbstractHttp11Protocol<?> http = (AbstractHttp11Protocol<?>) connector.getProtocolHandler();
                // More than one tenant's keys and tokens together may take.
                http.setMaxThreads(Math.max(http.getMaxThreads(), 3 * limits.atOnce()));
                http.setMaxConnections(Math.max(http.getMaxConnections(), 3 * limits.open()));
                connector.setProperty("socket.txBufSize", String.valueOf(NodeBudget.SEND_BUFFER_BYTES));
                http.setRelaxedPathChars("[]{}|^");
                http.setRelaxedQueryChars("[]{}|^");
                http.setContinueResponseTiming("onRead");
                // A client that is still sending a refused body sees the reply only if the rest is read.
                http.setMaxSwallowSize(256 << 20);
            });
        };
    }
}
