package dev.pawl.core.project;

import dev.pawl.domain.project.Service;
import dev.pawl.domain.project.Settings;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Head's settings. The values of {@code env} are write-only, so it lists their names. */
public record SettingsView(
        List<String> env,
        @Nullable String installCommand,
        @Nullable String startCommand,
        @Nullable Integer port,
        List<String> checkPaths,
        @Nullable String template,
        List<ServiceView> services,
        List<String> dataPaths,
        int pauseAfterSeconds) {
    public static SettingsView of(Settings settings, int pauseAfterSeconds, Function<Service, String> url) {
        return new SettingsView(
                settings.env().keySet().stream().sorted().toList(),
                settings.installCommand(),
                settings.startCommand(),
                settings.port(),
                settings.checkPaths(),
                settings.template(),
                settings.services().stream()
                        .map(service -> ServiceView.of(service, url.apply(service)))
                        .toList(),
                settings.dataPaths(),
                pauseAfterSeconds);
    }
}
