package dev.pawl.dev.e2e;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Takes traces as an OpenTelemetry collector does, in OTLP's protobuf over HTTP. */
public final class Collector implements AutoCloseable {
    /** @param raw the whole span as text, attributes and events included */
    public record Span(String trace, String id, String parent, String name, String raw) {}

    public final List<Span> spans = new CopyOnWriteArrayList<>();
    private final HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);

    public Collector() throws IOException {
        server.createContext("/v1/traces", exchange -> {
            try (exchange) {
                read(UnknownFieldSet.parseFrom(exchange.getRequestBody()));
                exchange.sendResponseHeaders(200, -1);
            }
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Each span of a trace as "parent > name". */
    public List<String> tree(String trace) {
        return spans.stream()
                .filter(span -> span.trace().equals(trace))
                .map(span -> spans.stream()
                                .filter(other -> other.id().equals(span.parent()))
                                .map(Span::name)
                                .findFirst()
                                .orElse("caller")
                        + " > " + span.name())
                .toList();
    }

    private void read(UnknownFieldSet request) throws InvalidProtocolBufferException {
        for (UnknownFieldSet span : within(within(within(List.of(request), 1), 2), 2)) {
            spans.add(new Span(
                    hex(span, 1),
                    hex(span, 2),
                    hex(span, 4),
                    bytes(span, 5).toStringUtf8(),
                    span.toByteString().toStringUtf8()));
        }
    }

    private static List<UnknownFieldSet> within(List<UnknownFieldSet> messages, int field)
            throws InvalidProtocolBufferException {
        List<UnknownFieldSet> inner = new ArrayList<>();
        for (UnknownFieldSet message : messages) {
            for (ByteString bytes : message.getField(field).getLengthDelimitedList()) {
                inner.add(UnknownFieldSet.parseFrom(bytes));
            }
        }
        return inner;
    }

    private static ByteString bytes(UnknownFieldSet message, int field) {
        return ByteString.copyFrom(message.getField(field).getLengthDelimitedList());
    }

    private static String hex(UnknownFieldSet message, int field) {
        return HexFormat.of().formatHex(bytes(message, field).toByteArray());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
