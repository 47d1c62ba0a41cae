package dev.pawl.api.gateway;

import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.e2b.client.Endpoint;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which headers cross the gateway. */
final class Headers {
    private static final List<String> HOP_BY_HOP = List.of(
            "Connection",
            "Keep-Alive",
            "Proxy-Authorization",
            "Proxy-Connection",
            "TE",
            "Trailer",
            "Transfer-Encoding",
            "Upgrade",
            "Expect");
    private static final Pattern RESERVED = Pattern.compile("(?i)e2b-|x-pawl-");
    private static final Pattern FRAME_ANCESTORS = Pattern.compile("(?i)\\bframe-ancestors\\b[^;,]*;?");
    private static final String POLICY = "Content-Security-Policy";

    private Headers() {}

    static MultiMap toSandbox(HttpServerRequest visitor, Endpoint endpoint, String publicScheme) {
        MultiMap headers = endToEnd(visitor.headers());
        if (VisitFilter.isUpgrade(visitor)) {
            headers.set("Connection", "Upgrade").set("Upgrade", "websocket");
        }
        return headers.set("Host", endpoint.host())
                .set(SandboxLayout.ORIGIN_HEADER, publicScheme + "://" + visitor.getHeader("Host"))
                .addAll(endpoint.headers());
    }

    /** Drops an app's ban on frames, since a preview is made to be shown in one. */
    static MultiMap toVisitor(MultiMap reply) {
        MultiMap headers = endToEnd(reply).remove("X-Frame-Options").remove(POLICY);
        reply.getAll(POLICY)
                .forEach(policy -> headers.add(
                        POLICY, FRAME_ANCESTORS.matcher(policy).replaceAll("").strip()));
        return headers;
    }

    private static MultiMap endToEnd(MultiMap all) {
        MultiMap kept = MultiMap.caseInsensitiveMultiMap();
        for (Map.Entry<String, String> header : all) {
            if (!RESERVED.matcher(header.getKey()).lookingAt()) {
                kept.add(header.getKey(), header.getValue());
            }
        }
        HOP_BY_HOP.forEach(kept::remove);
        all.getAll("Connection").stream()
                .flatMap(names -> Stream.of(names.split(",")))
                .map(String::strip)
                .forEach(kept::remove);
        return kept;
    }
}
