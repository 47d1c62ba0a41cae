package dev.pawl.api.http;

import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.HttpOutputMessage;
import org.springframework.http.MediaType;
import org.springframework.http.converter.AbstractHttpMessageConverter;

/**
 * A reply that is read from the store only once a thread is there to send it, so that none of it is in memory before.
 *
 * @param <T> the record whose shape it has, for the OpenAPI document
 */
public interface LazyReply<T> {
    /** A refusal before the first byte is answered as usual. */
    void writeTo(OutputStream client) throws IOException;

    /** Lets a handler return one. */
    final class Converter extends AbstractHttpMessageConverter<LazyReply<?>> {
        Converter() {
            super(MediaType.APPLICATION_JSON, MediaType.ALL);
        }

        @Override
        protected boolean supports(Class<?> type) {
            return LazyReply.class.isAssignableFrom(type);
        }

        @Override
        protected boolean canRead(@Nullable MediaType type) {
            return false;
        }

        @Override
        protected LazyReply<?> readInternal(Class<? extends LazyReply<?>> type, HttpInputMessage request) {
            throw new UnsupportedOperationException();
        }

        @Override
        protected void writeInternal(LazyReply<?> reply, HttpOutputMessage response) throws IOException {
            reply.writeTo(response.getBody());
        }
    }
}
