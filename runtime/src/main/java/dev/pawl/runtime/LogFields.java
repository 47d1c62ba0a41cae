package dev.pawl.runtime;

import java.util.Map;
import java.util.Objects;
import org.slf4j.MDC;

/** Adds fields to this thread's log lines, until it is closed. */
public final class LogFields implements AutoCloseable {
    public static final String TENANT = "tenant";
    public static final String PROJECT = "project";
    public static final String VERSION = "version";
    public static final String SANDBOX = "sandbox";
    public static final String STEP = "step";

    private final Map<String, String> before = current();

    private LogFields() {}

    public static LogFields of(Map<String, ?> fields) {
        LogFields scope = new LogFields();
        fields.forEach((name, value) -> MDC.put(name, value.toString()));
        return scope;
    }

    public static Map<String, String> current() {
        return Objects.requireNonNullElse(MDC.getCopyOfContextMap(), Map.of());
    }

    @Override
    public void close() {
        MDC.setContextMap(before);
    }
}
