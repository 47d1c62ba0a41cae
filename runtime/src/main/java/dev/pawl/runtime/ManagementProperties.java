package dev.pawl.runtime;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Where health and metrics are served. They take no key, so the default is loopback.
 *
 * @param port 0 takes a free one. Each jar's own configuration file has its default.
 */
@ConfigurationProperties(value = "pawl.management", ignoreUnknownFields = false)
record ManagementProperties(
        @DefaultValue("127.0.0.1") String address,
        @DefaultValue("0") int port) {}
