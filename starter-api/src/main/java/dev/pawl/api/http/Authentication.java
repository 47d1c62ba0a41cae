package dev.pawl.api.http;

import dev.pawl.core.access.Credential;
import dev.pawl.core.access.Credentials;
import dev.pawl.domain.project.Project;
import dev.pawl.runtime.restore.RestoreWatch;
import dev.pawl.store.project.Projects;
import dev.pawl.store.tenant.Tokens;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.cors.PreFlightRequestHandler;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.HandlerMapping;

/** Turns a key or a token into a tenant, before any of the body is read. A route takes a tenant's key unless named here. */
record Authentication(Credentials credentials, Projects projects, RestoreWatch restore) implements HandlerInterceptor {
    static final String TENANT = "tenant";
    static final String CREDENTIAL = "credential";

    /** All that a token opens, and all that a page of another origin may call. */
    static final List<String> STREAMS =
            List.of("/v1/projects/{project}/events", "/v1/projects/{project}/commands/{id}/events");

    private static final Pattern OPERATORS = Pattern.compile("/v1/(keys|tenants)(/.*)?");
    private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+)");

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (handler instanceof PreFlightRequestHandler) {
            return true;
        }
        if (request.getAttribute(CREDENTIAL) instanceof Credential afterAWait) {
            if (!credentials.stillHolds(afterAWait)) {
                throw unauthorized(response, "The key was revoked during the wait. The request itself was accepted.");
            }
            return true;
        }
        if (restore.mayBeOutdated()) {
            throw new HttpRefusal(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "The database seems to be restored, and no worker has recovered it yet. The operator finds the fix at /health/ready.");
        }
        String route = String.valueOf(request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE));
        Credential credential = identify(request, response, route);
        Tokens.Grant token = credential.token();
        if (token != null && !(STREAMS.contains(route) && isAbout(request, token))) {
            throw Credentials.outsideTokensScope();
        }
        if (credential.key() != null || !OPERATORS.matcher(route).matches()) {
            request.setAttribute(TENANT, credential.tenantKey().tenant());
        }
        request.setAttribute(CREDENTIAL, credential);
        return true;
    }

    /** A query ends up in logs and histories, so it may hold a token and never a key. */
    private Credential identify(HttpServletRequest request, HttpServletResponse response, String route) {
        Matcher bearer = BEARER.matcher(Objects.requireNonNullElse(request.getHeader(HttpHeaders.AUTHORIZATION), ""));
        String sent = bearer.matches() ? bearer.group(1) : "";
        String inQuery = sent.isEmpty() && STREAMS.contains(route) ? request.getParameter("token") : null;
        if (inQuery != null || sent.startsWith(Tokens.PREFIX)) {
            return credentials
                    .ofToken(Objects.requireNonNullElse(inQuery, sent))
                    .orElseThrow(() -> unauthorized(
                            response,
                            "The token has expired, its key is revoked, or it is not a token. Get a new one."));
        }
        return Optional.of(sent)
                .filter(key -> !key.isEmpty())
                .flatMap(credentials::ofKey)
                .orElseThrow(() -> unauthorized(response, "Send a valid API key as Authorization: Bearer KEY."));
    }

    private boolean isAbout(HttpServletRequest request, Tokens.Grant token) {
        return request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE) instanceof Map<?, ?> variables
                && projects.present(token.projectId())
                        .map(Project::ref)
                        .filter(project -> project.name().equals(variables.get("project")))
                        .isPresent();
    }

    private static HttpRefusal unauthorized(HttpServletResponse response, String message) {
        response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        return new HttpRefusal(HttpStatus.UNAUTHORIZED, message);
    }
}
