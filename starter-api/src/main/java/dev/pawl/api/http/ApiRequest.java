package dev.pawl.api.http;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import dev.pawl.core.memory.Content;
import dev.pawl.core.memory.Held;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.core.memory.Spool;
import dev.pawl.domain.Refusal;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Enumeration;
import java.util.List;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.output.TeeOutputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.InputStreamResource;
import org.springframework.core.io.Resource;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.util.WebUtils;

/** A request as the API reads it: its body has a size limit, and is JSON if it has no type or curl's default one. */
public final class ApiRequest extends HttpServletRequestWrapper implements AutoCloseable {
    private static final int MAX_MEBIBYTES = 100;

    private static final int MAX_BYTES = MAX_MEBIBYTES << 20;
    private static final String SEND_LESS =
            "Send the files in several changes, with \"build\": false on all but the last.";

    private final NodeBudget budget;
    private final Deque<Runnable> atEnd = new ArrayDeque<>();
    private boolean hasDisk;
    private long consumed;

    ApiRequest(HttpServletRequest request, NodeBudget budget) {
        super(request);
        this.budget = budget;
    }

    public static ApiRequest of(ServletRequest request) {
        return requireNonNull(WebUtils.getNativeRequest(request, ApiRequest.class));
    }

    /** The handler has stored the body or dropped it, and has sent any reply but a verdict that it waits for. */
    @Override
    public void close() {
        atEnd.forEach(Runnable::run);
    }

    /** Keeps a value counted until the reply is sent. */
    public <T> T keep(Held<T> held) {
        atEnd.push(held::close);
        return held.value();
    }

    /** The content as the body of the reply. */
    public Resource send(Content content) {
        atEnd.push(content::close);
        return new InputStreamResource(() -> CloseShieldInputStream.wrap(content.open()));
    }

    /** The whole body, or one byte more than {@code most} of it. */
    public byte[] bytes(int most) throws IOException {
        Spool body = spool();
        ByteStreams.limit(getInputStream(), most + 1L).transferTo(body);
        // The database's driver may copy it.
        return keep(budget.hold(tenant(), 2 * body.size(), () -> body.bytes(0, (int) body.size())));
    }

    /** Gives the body once all of it has come, and there is room to parse it. */
    InputStream awaitJson(InputStream arriving) throws IOException {
        Spool body = spool();
        JsonCost cost = new JsonCost();
        arriving.transferTo(new TeeOutputStream(body, cost));
        if (cost.heapBytes() > budget.largestHold()) {
            throw new Refusal(
                    Refusal.Code.LIMIT_EXCEEDED,
                    "Reading this body would take %d MiB of memory, and this server allows a request %d MiB. %s"
                            .formatted(cost.heapBytes() >> 20, budget.largestHold() >> 20, SEND_LESS));
        }
        return keep(budget.hold(tenant(), cost.heapBytes(), body::open));
    }

    private Spool spool() {
        Spool spool = new Spool();
        atEnd.push(spool::close);
        return spool;
    }

    private String tenant() {
        return String.valueOf(getAttribute(Authentication.TENANT));
    }

    /** The type as the client sent it, for a body that is not JSON. */
    public static @Nullable String sentContentType(ServletRequest request) {
        return request instanceof ServletRequestWrapper wrapper
                ? sentContentType(wrapper.getRequest())
                : request.getContentType();
    }

    /** A semicolon is part of a name. Spring would drop it, and what follows, as a matrix variable. */
    @Override
    public String getRequestURI() {
        return super.getRequestURI().replace(";", "%3B");
    }

    @Override
    public String getContentType() {
        String type = super.getContentType();
        return type == null || type.startsWith(MediaType.APPLICATION_FORM_URLENCODED_VALUE)
                ? MediaType.APPLICATION_JSON_VALUE
                : type;
    }

    @Override
    public @Nullable String getHeader(String name) {
        return name.equalsIgnoreCase(HttpHeaders.CONTENT_TYPE) ? getContentType() : super.getHeader(name);
    }

    @Override
    public Enumeration<String> getHeaders(String name) {
        return name.equalsIgnoreCase(HttpHeaders.CONTENT_TYPE)
                ? Collections.enumeration(List.of(getContentType()))
                : super.getHeaders(name);
    }

    @Override
    public ServletInputStream getInputStream() throws IOException {
        checkSize(getContentLengthLong());
        ServletInputStream body = super.getInputStream();
        return new ServletInputStream() {
            @Override
            public int read() throws IOException {
                int value = body.read();
                count(value < 0 ? 0 : 1);
                return value;
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                int read = body.read(buffer, offset, length);
                count(Math.max(read, 0));
                return read;
            }

            @Override
            public boolean isFinished() {
                return body.isFinished();
            }

            @Override
            public boolean isReady() {
                return body.isReady();
            }

            @Override
            public void setReadListener(ReadListener listener) {
                body.setReadListener(listener);
            }
        };
    }

    private void count(int bytes) {
        consumed += bytes;
        checkSize(consumed);
    }

    private void checkSize(long bytes) {
        if (bytes > MAX_BYTES) {
            throw new HttpRefusal(
                    HttpStatus.CONTENT_TOO_LARGE,
                    "The body is over the limit of " + MAX_MEBIBYTES + " MiB. " + SEND_LESS);
        }
        if (!hasDisk && bytes > NodeBudget.SMALL_BYTES) {
            // All at once, even for a body of unknown length, or two bodies could each wait for the other's room.
            atEnd.push(budget.disk(tenant(), getContentLengthLong() < 0 ? MAX_BYTES : getContentLengthLong())::close);
            hasDisk = true;
        }
    }
}
