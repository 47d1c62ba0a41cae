package dev.pawl.api.http;

import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletRequestWrapper;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** A request as the API reads it: its body has a size limit, and is JSON if it has no type or curl's default one. */
public final class ApiRequest extends HttpServletRequestWrapper implements AutoCloseable {
    private static final int MAX_MEBIBYTES = 100;

    static final int MAX_BYTES = MAX_MEBIBYTES << 20;

    private final BodyBudget budget;
    private @Nullable Runnable reservation;
    private long consumed;

    ApiRequest(HttpServletRequest request, BodyBudget budget) {
        super(request);
        this.budget = budget;
    }

    /** The handler has stored the body or dropped it. A wait for the verdict may go on. */
    @Override
    public void close() {
        if (reservation != null) {
            reservation.run();
        }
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
                    "The body is over the limit of " + MAX_MEBIBYTES
                            + " MiB. Send the files in several changes, with \"build\": false on all but the last.");
        }
        if (reservation == null && bytes > BodyBudget.FREE_BYTES) {
            // All at once, even for a body of unknown length, or two bodies could each wait for the other's room.
            reservation = budget.reserve(
                    String.valueOf(getAttribute(Authentication.TENANT)),
                    getContentLengthLong() < 0 ? MAX_BYTES : getContentLengthLong());
        }
    }
}
