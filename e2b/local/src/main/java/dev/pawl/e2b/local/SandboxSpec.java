package dev.pawl.e2b.local;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What is fixed when a sandbox is created. A null token means that none is asked for. */
public record SandboxSpec(
        String id,
        String template,
        int timeoutSeconds,
        boolean autoPause,
        boolean autoPauseMemory,
        boolean autoResume,
        boolean internet,
        @Nullable String maskRequestHost,
        @Nullable String envdToken,
        @Nullable String trafficToken,
        Map<String, String> metadata,
        Map<String, String> envVars) {}
