package dev.pawl.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.core.ProjectLookup;
import dev.pawl.core.memory.Budget;
import dev.pawl.core.memory.Content;
import dev.pawl.core.memory.Lazy;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.core.memory.Spool;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Makes large JSON replies. Each is in memory only on its way to a spool, where it waits for the client. */
@Component
public final class Replies {
    /** Reads a record of two fields: a list, and {@code next}. */
    public interface Slices<P extends Record> {
        /** @param next that of the slice before, if there was one */
        P read(Optional<JsonNode> next, int rows);
    }

    private record Sent(int rows, JsonNode next) {}

    private final NodeBudget budget;
    private final JsonMapper json;

    /** A reply that follows a wait is no longer among its tenant's requests under way, but a slow reader holds a thread. */
    private final Budget threads;

    Replies(NodeBudget budget, JsonMapper json, RequestLimits limits) {
        this.budget = budget;
        this.json = json;
        threads = new Budget(Long.MAX_VALUE, limits.atOnce(), Duration.ZERO);
    }

    public LazyReply<byte[]> content(String tenant, Supplier<Content> opener) {
        return client -> {
            try (Content content = opener.get()) {
                send(tenant, content.size(), content.open(), client);
            }
        };
    }

    public <T> LazyReply<T> of(String tenant, Supplier<T> reply) {
        return of(tenant, new Lazy<>(0, reply));
    }

    public <T> LazyReply<T> of(String tenant, Lazy<T> reply) {
        return client -> {
            try (Spool spool = new Spool()) {
                try (Budget.Hold _ = budget.reply(tenant, reply.heapBytes())) {
                    write(reply.get(), spool);
                }
                send(tenant, spool.size(), spool.open(), client);
            }
        };
    }

    /**
     * A page that is read and sent a slice at a time.
     *
     * @param rowsAtOnce as many of the largest rows as make a few megabytes
     */
    public <P extends Record> LazyReply<P> page(String tenant, int limit, int rowsAtOnce, Slices<P> slices) {
        ProjectLookup.checkLimit(limit);
        return client -> {
            Optional<JsonNode> next = Optional.empty();
            int left = limit;
            while (left > 0 && next.filter(JsonNode::isNull).isEmpty()) {
                try (Spool spool = new Spool()) {
                    Sent slice;
                    try (Budget.Hold _ = budget.reply(tenant, 0)) {
                        slice = writeSlice(slices.read(next, Math.min(left, rowsAtOnce)), next.isEmpty(), spool);
                    }
                    spool.open().transferTo(client);
                    left -= slice.rows();
                    next = Optional.of(slice.next());
                }
            }
            client.write(("],\"next\":" + next.orElseThrow() + "}").getBytes(UTF_8));
        };
    }

    private void send(String tenant, long size, InputStream reply, OutputStream client) throws IOException {
        try (Budget.Hold _ = size <= NodeBudget.SEND_BUFFER_BYTES ? Budget.Hold.NONE : threads.take(tenant, 1)) {
            reply.transferTo(client);
        }
    }

    private Sent writeSlice(Record slice, boolean isFirst, OutputStream out) throws IOException {
        JsonNode fields = json.valueToTree(slice);
        Map.Entry<String, JsonNode> list = fields.properties().iterator().next();
        if (isFirst) {
            out.write(("{\"" + list.getKey() + "\":[").getBytes(UTF_8));
        }
        for (int row = 0; row < list.getValue().size(); row++) {
            if (row > 0 || !isFirst) {
                out.write(',');
            }
            write(list.getValue().path(row), out);
        }
        return new Sent(list.getValue().size(), fields.required("next"));
    }

    private void write(Object value, OutputStream out) {
        json.writer().without(StreamWriteFeature.AUTO_CLOSE_TARGET).writeValue(out, value);
    }
}
