package dev.pawl.api.http;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What one tenant may ask of one node.
 *
 * @param perSecond the lasting rate of requests
 * @param burst how many may come at once after a quiet time
 * @param atOnce how many may be on a thread
 * @param open how many may be open, with streams and waits
 */
@ConfigurationProperties(value = "pawl.requests", ignoreUnknownFields = false)
record RequestLimits(
        @DefaultValue("1000") int perSecond,
        @DefaultValue("20000") int burst,
        @DefaultValue("256") int atOnce,
        @DefaultValue("4000") int open) {

    RequestLimits {
        if (perSecond < 1 || burst < 1 || atOnce < 1 || open < 1) {
            throw new IllegalArgumentException("Each of pawl.requests.* must be at least 1");
        }
    }
}
