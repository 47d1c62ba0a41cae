package dev.pawl.core.project;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.pawl.domain.project.Project;
import dev.pawl.domain.project.Settings;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A change of settings. A field that is absent (null here) keeps its value; a JSON null (empty here) resets it. */
@SuppressWarnings("NullableOptional")
public record SettingsPatch(
        @Nullable Optional<Map<String, @Nullable String>> env,
        @Nullable Optional<String> installCommand,
        @Nullable Optional<String> startCommand,
        @Nullable Optional<Integer> port,
        @JsonSetter(contentNulls = Nulls.FAIL) @Nullable Optional<List<String>> checkPaths,
        @Nullable Optional<String> template,
        @JsonSetter(contentNulls = Nulls.FAIL) @Nullable Optional<List<ServiceRequest>> services,
        @JsonSetter(contentNulls = Nulls.FAIL) @Nullable Optional<List<String>> dataPaths,
        @Nullable Optional<Integer> pauseAfterSeconds) {

    public Settings applyTo(Settings before) {
        return new Settings(
                mergedEnv(before.env()),
                patched(installCommand, before.installCommand()),
                patched(startCommand, before.startCommand()),
                patched(port, before.port()),
                checkPaths == null ? before.checkPaths() : checkPaths.orElse(List.of()),
                patched(template, before.template()),
                services == null
                        ? before.services()
                        : services.orElse(List.of()).stream()
                                .map(ServiceRequest::toService)
                                .toList(),
                dataPaths == null ? before.dataPaths() : dataPaths.orElse(List.of()));
    }

    /** Null if the patch leaves it alone. */
    public @Nullable Integer newPauseAfterSeconds() {
        return pauseAfterSeconds == null ? null : pauseAfterSeconds.orElse(Project.DEFAULT_PAUSE_AFTER_SECONDS);
    }

    private Map<String, String> mergedEnv(Map<String, String> before) {
        if (env == null) {
            return before;
        }
        if (env.isEmpty()) {
            return Map.of();
        }
        Map<String, String> merged = new HashMap<>(before);
        env.get().forEach((name, value) -> merged.compute(name, (same, old) -> value));
        return Collections.unmodifiableMap(merged);
    }

    private static <T> @Nullable T patched(@Nullable Optional<T> patch, @Nullable T before) {
        return patch == null ? before : patch.orElse(null);
    }

    /** Leaves out every value, since any of them can hold a secret. */
    @Override
    public String toString() {
        return "SettingsPatch";
    }
}
