package dev.pawl.e2b.client.internal;

import dev.pawl.e2b.client.SandboxRef;
import okhttp3.HttpUrl;
import okhttp3.Request;
import org.jspecify.annotations.Nullable;

/** Addresses requests to envd, the agent in each sandbox that serves files and commands. */
public final class Envd {
    public static final int PORT = 49983;
    static final String ACCESS_TOKEN = "X-Access-Token";

    private final SandboxRef ref;
    private final HttpUrl baseUrl;
    private final @Nullable String host;

    public Envd(SandboxRef ref, HttpUrl baseUrl, @Nullable String host) {
        this.ref = ref;
        this.baseUrl = baseUrl;
        this.host = host;
    }

    public HttpUrl.Builder url(String path) {
        return baseUrl.newBuilder().addPathSegments(path);
    }

    public Request.Builder request(HttpUrl.Builder url) {
        Request.Builder request = new Request.Builder()
                .url(url.build())
                .tag(Route.class, Route.ofEnvd(baseUrl, url.build()))
                .header("E2b-Sandbox-Id", ref.id())
                .header("E2b-Sandbox-Port", String.valueOf(PORT));
        if (host != null) {
            request.header("Host", host);
        }
        String token = ref.envdToken();
        return token == null ? request : request.header(ACCESS_TOKEN, token);
    }

    public Request.Builder processCall(String method) {
        return request(url("process.Process/" + method)).header("Connect-Protocol-Version", "1");
    }
}
