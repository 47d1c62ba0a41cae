package dev.pawl.api.http;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.pawl.core.access.Credential;
import dev.pawl.store.tenant.ApiKey;
import dev.pawl.store.tenant.Tokens;
import io.github.bucket4j.Bucket;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestEvent;
import jakarta.servlet.ServletRequestListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.AsyncHandlerInterceptor;

/**
 * Keeps each tenant to its share of this node, before any of the request is carried out. Tokens are in the hands of a
 * tenant's users, so they draw on a second share and cannot use up that of its keys.
 */
@Component
final class RequestBudget implements AsyncHandlerInterceptor, ServletRequestListener {
    private static final int TOKEN_STREAMS_PER_PROJECT = 100;

    private final LoadingCache<String, Bucket> rates;
    private final Slots threads;
    private final Slots open;
    private final Slots tokenStreams =
            new Slots(TOKEN_STREAMS_PER_PROJECT, "streams that a project's tokens have open");
    private final int perSecond;

    RequestBudget(RequestLimits limits) {
        perSecond = limits.perSecond();
        threads = new Slots(limits.atOnce(), "requests under way");
        open = new Slots(limits.open(), "open requests, streams and waits");
        rates = Caffeine.newBuilder()
                .expireAfterAccess(Duration.ofSeconds(limits.burst() / perSecond + 1L))
                .build(share -> Bucket.builder()
                        .addLimit(limit ->
                                limit.capacity(limits.burst()).refillGreedy(limits.perSecond(), Duration.ofSeconds(1)))
                        .build());
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getDispatcherType() == DispatcherType.REQUEST
                && request.getAttribute(Authentication.CREDENTIAL) instanceof Credential credential) {
            ApiKey key = credential.key();
            Tokens.Grant token = credential.token();
            String share = (key == null ? "" : key.tenant()) + (token == null ? "" : " tokens");
            if (token != null) {
                tokenStreams.take(token.projectId(), request, response);
            }
            if (!rates.get(share).tryConsume(1)) {
                throw tooMany(response, perSecond, "requests a second");
            }
            open.take(share, request, response);
            threads.take(share, request, response);
        }
        return true;
    }

    @Override
    public void afterConcurrentHandlingStarted(
            HttpServletRequest request, HttpServletResponse response, Object handler) {
        threads.release(request);
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        threads.release(request);
    }

    /** The server calls this however a request ends, and for a stream or a wait only then. */
    @Override
    public void requestDestroyed(ServletRequestEvent event) {
        threads.release(event.getServletRequest());
        open.release(event.getServletRequest());
        tokenStreams.release(event.getServletRequest());
    }

    private static HttpRefusal tooMany(HttpServletResponse response, int limit, String what) {
        response.setHeader(HttpHeaders.RETRY_AFTER, "1");
        return new HttpRefusal(
                HttpStatus.TOO_MANY_REQUESTS, "The limit of " + limit + " " + what + " is reached. Try again shortly.");
    }

    /** Counts what each holder has. A request carries its own slot, and gives it back once. */
    private static final class Slots {
        private record Slot(String holder, AtomicBoolean released) {}

        private final Map<String, Integer> held = new ConcurrentHashMap<>();
        private final int limit;
        private final String what;

        Slots(int limit, String what) {
            this.limit = limit;
            this.what = what;
        }

        void take(String holder, ServletRequest request, HttpServletResponse response) {
            held.compute(holder, (same, count) -> {
                if (count != null && count >= limit) {
                    throw tooMany(response, limit, what);
                }
                return count == null ? 1 : count + 1;
            });
            request.setAttribute(what, new Slot(holder, new AtomicBoolean()));
        }

        void release(ServletRequest request) {
            if (request.getAttribute(what) instanceof Slot slot
                    && !slot.released().getAndSet(true)) {
                held.computeIfPresent(slot.holder(), (same, count) -> count == 1 ? null : count - 1);
            }
        }
    }
}
