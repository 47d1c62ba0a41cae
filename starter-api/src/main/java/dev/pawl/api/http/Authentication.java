package dev.pawl.api.http;

import dev.pawl.store.Tenants;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.servlet.HandlerInterceptor;

/** Turns the bearer key into a tenant, before any of the body is read. */
final class Authentication implements HandlerInterceptor {
    static final String TENANT = "tenant";
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");

    private final Tenants tenants;

    Authentication(Tenants tenants) {
        this.tenants = tenants;
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getAttribute(TENANT) == null) {
            Matcher bearer =
                    BEARER.matcher(Objects.requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), ""));
            Optional<String> tenant = bearer.matches() ? tenants.authenticate(bearer.group(1)) : Optional.empty();
            if (tenant.isEmpty()) {
                response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
                throw new HttpRefusal(HttpStatus.UNAUTHORIZED, "Send a valid API key as Authorization: Bearer KEY.");
            }
            request.setAttribute(TENANT, tenant.get());
        }
        return true;
    }
}
