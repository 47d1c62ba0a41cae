package dev.pawl.api.http;

import dev.pawl.api.http.routes.HealthController;
import dev.pawl.runtime.LogFields;
import io.micrometer.observation.ObservationPredicate;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.coyote.http11.Http11Processor;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.http.server.observation.ServerRequestObservationContext;
import org.springframework.web.servlet.AsyncHandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** What requests add to logs, metrics and traces, and what they must not. */
@Configuration(proxyBeanMethods = false)
class RequestObservation implements WebMvcConfigurer {
    RequestObservation() {
        // It quotes a malformed request line or header whole, with any token or key in it.
        LoggingSystem.get(getClass().getClassLoader()).setLogLevel(Http11Processor.class.getName(), LogLevel.WARN);
    }

    @Bean
    static ObservationPredicate exceptHealthChecks() {
        return (name, context) -> !(context instanceof ServerRequestObservationContext http
                && http.getCarrier() != null
                && http.getCarrier().getRequestURI().equals(HealthController.PATH));
    }

    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(new Fields()).order(Ordered.LOWEST_PRECEDENCE);
    }

    /** Comes after authentication, which finds the tenant. */
    private static final class Fields implements AsyncHandlerInterceptor {
        private static final String SCOPE = Fields.class.getName();

        @Override
        public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
            Map<String, String> fields = new HashMap<>();
            if (request.getAttribute(Authentication.TENANT) instanceof String tenant) {
                fields.put(LogFields.TENANT, tenant);
            }
            if (request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE) instanceof Map<?, ?> path) {
                for (String name : List.of(LogFields.PROJECT, LogFields.VERSION)) {
                    // The caller's text is not checked yet, and must not forge a line.
                    if (path.get(name) instanceof String value && value.matches("[\\w.-]{1,128}")) {
                        fields.put(name, value);
                    }
                }
            }
            request.setAttribute(SCOPE, LogFields.of(fields));
            return true;
        }

        @Override
        public void afterConcurrentHandlingStarted(
                HttpServletRequest request, HttpServletResponse response, Object handler) {
            leave(request);
        }

        @Override
        public void afterCompletion(
                HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
            leave(request);
        }

        private static void leave(HttpServletRequest request) {
            if (request.getAttribute(SCOPE) instanceof LogFields fields) {
                fields.close();
            }
        }
    }
}
