package dev.pawl.e2b.client.internal;

import dev.pawl.e2b.client.CallListener;
import dev.pawl.e2b.client.E2bException;
import dev.pawl.e2b.client.E2bException.Kind;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import okhttp3.Call;
import okhttp3.Connection;
import okhttp3.ConnectionPool;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.BufferedSink;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Sends requests, and alone decides when one is sent again.
 *
 * <p>OkHttp resends an idempotent request whose connection fails. Any other is sent at most once. So that a pooled
 * connection which the server has closed does not use up that one chance, it is probed before the first byte is written.
 *
 * <p>HTTP/1.1 gives each stream its own socket, so a slow reader stalls no other stream.
 */
public final class Transport implements AutoCloseable {
    public enum Delivery {
        IDEMPOTENT,
        AT_MOST_ONCE
    }

    public interface Reader<T> {
        T read(Response response) throws IOException;
    }

    public interface Opener<T> {
        T open(Call call, Response response) throws IOException;
    }

    /** E2B gives a request 70 s, and its answer is worth more than our timeout. */
    public static final Duration REQUEST_LIMIT = Duration.ofSeconds(80);

    public static final long MAX_REPLY_BYTES = 64L << 20;

    private final Set<Connection> used = Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    private final OkHttpClient http = new OkHttpClient.Builder()
            .protocols(List.of(Protocol.HTTP_1_1))
            .connectionPool(new ConnectionPool(64, 50, TimeUnit.SECONDS))
            // A redirect would carry the tokens to another host.
            .followRedirects(false)
            .readTimeout(REQUEST_LIMIT)
            .writeTimeout(REQUEST_LIMIT)
            .addNetworkInterceptor(this::refuseStaleConnection)
            .build();
    private final CallListener listener;

    public Transport(CallListener listener) {
        this.listener = listener;
    }

    /** Reads a successful reply and throws any other. A zero limit bounds only silence, not the whole call. */
    public <T> T send(Request request, Delivery delivery, Duration limit, Reader<T> reader) {
        return exchange(request, delivery, limit, response -> {
            if (!response.isSuccessful()) {
                throw Failures.ofReply(response);
            }
            return reader.read(response);
        });
    }

    /** Reads a reply of any status. */
    public <T> T exchange(Request request, Delivery delivery, Duration limit, Reader<T> reader) {
        OkHttpClient.Builder client = http.newBuilder();
        if (!limit.isZero()) {
            client.callTimeout(limit).readTimeout(Duration.ZERO).writeTimeout(Duration.ZERO);
        }
        return heard(request, () -> {
            try (Response response = execute(client, request, delivery, call -> {})) {
                return reader.read(response);
            } catch (IOException e) {
                throw Failures.ofFault(request, e);
            }
        });
    }

    /** Hands a successful reply, still open, to {@code opener}. The limit ends when that returns. */
    public <T> T stream(Request request, Delivery delivery, Duration limit, Opener<T> opener) {
        return heard(request, () -> open(request, delivery, limit, opener));
    }

    private <T> T heard(Request request, Supplier<T> call) {
        CallListener.End end = listener.begin(Route.operation(request));
        RuntimeException failure = null;
        try {
            return call.get();
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        } finally {
            end.end(failure);
        }
    }

    private <T> T open(Request request, Delivery delivery, Duration limit, Opener<T> opener) {
        AtomicReference<@Nullable Call> current = new AtomicReference<>();
        Alarm alarm = new Alarm(limit);
        try (alarm) {
            Response response = execute(http.newBuilder(), request, delivery, call -> {
                current.set(call);
                alarm.onRing(call::cancel);
            });
            try {
                if (!response.isSuccessful()) {
                    throw Failures.ofReply(response);
                }
                return opener.open(Objects.requireNonNull(current.get()), response);
            } catch (IOException | RuntimeException e) {
                response.close();
                throw e;
            }
        } catch (IOException e) {
            throw alarm.rang()
                    ? Failures.of(Kind.TIMEOUT, request, "no answer within " + limit.toMillis() + " ms")
                    : Failures.ofFault(request, e);
        }
    }

    private static Response execute(
            OkHttpClient.Builder settings, Request request, Delivery delivery, Consumer<Call> onCall)
            throws IOException {
        OkHttpClient client = settings.retryOnConnectionFailure(delivery == Delivery.IDEMPOTENT)
                .build();
        Request.Builder tagged = request.newBuilder().tag(Delivery.class, delivery);
        RequestBody body = request.body();
        if (delivery == Delivery.AT_MOST_ONCE && body != null) {
            tagged.method(request.method(), new OneShotBody(body));
        }
        while (true) {
            Call call = client.newCall(tagged.build());
            onCall.accept(call);
            try {
                return call.execute();
            } catch (StaleConnectionException nothingWasSent) {
                // Each turn discards one pooled connection, and a new one is never refused.
            }
        }
    }

    /** To OkHttp a limit of zero means none, and to envd it means at once. */
    public static Duration positive(Duration limit) {
        if (limit.toMillis() < 1) {
            throw new E2bException(Kind.INVALID, "A time limit must be at least 1 ms");
        }
        return limit;
    }

    public static byte[] readAtMost(Response response, long maxBytes) throws IOException {
        BufferedSource source = response.body().source();
        if (source.request(Math.min(maxBytes, Integer.MAX_VALUE) + 1)) {
            throw Failures.of(Kind.INVALID, response.request(), "the reply is larger than " + maxBytes + " bytes");
        }
        return source.readByteArray();
    }

    public static JsonNode readJson(Response response) throws IOException {
        JsonNode json = Json.parse(readAtMost(response, MAX_REPLY_BYTES));
        if (json.isMissingNode()) {
            throw Failures.of(Kind.BROKEN_CONNECTION, response.request(), "the reply is not JSON");
        }
        return json;
    }

    private Response refuseStaleConnection(Interceptor.Chain chain) throws IOException {
        Connection connection = Objects.requireNonNull(chain.connection());
        boolean reused = !used.add(connection);
        if (reused && chain.request().tag(Delivery.class) == Delivery.AT_MOST_ONCE && !isQuiet(connection.socket())) {
            connection.socket().close();
            throw new StaleConnectionException();
        }
        return chain.proceed(chain.request());
    }

    /** A healthy idle connection has nothing to read, not even its end. */
    private static boolean isQuiet(Socket socket) {
        try {
            int timeout = socket.getSoTimeout();
            socket.setSoTimeout(1);
            try {
                socket.getInputStream().read();
                return false;
            } finally {
                socket.setSoTimeout(timeout);
            }
        } catch (IOException e) {
            return e instanceof SocketTimeoutException;
        }
    }

    @Override
    public void close() {
        http.connectionPool().evictAll();
    }

    private static final class StaleConnectionException extends IOException {
        private static final long serialVersionUID = 1L;
    }

    /** Stops the resend that OkHttp makes, whatever its settings, after a 503 with {@code Retry-After: 0}. */
    private static final class OneShotBody extends RequestBody {
        private final RequestBody body;

        OneShotBody(RequestBody body) {
            this.body = body;
        }

        @Override
        public @Nullable MediaType contentType() {
            return body.contentType();
        }

        @Override
        public long contentLength() throws IOException {
            return body.contentLength();
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            body.writeTo(sink);
        }

        @Override
        public boolean isOneShot() {
            return true;
        }
    }
}
