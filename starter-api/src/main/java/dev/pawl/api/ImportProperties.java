package dev.pawl.api;

import dev.pawl.core.imports.ImportSettings;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/** Binds the {@link ImportSettings}, and holds their defaults. */
@ConfigurationProperties(value = "pawl.imports", ignoreUnknownFields = false)
public record ImportProperties(
        @DefaultValue({"github.com", "gitlab.com", "bitbucket.org", "codeberg.org"})
        List<String> gitHosts,

        @DefaultValue("") String gitCaFile,

        @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS)
        Duration gitTimeout,

        @DefaultValue("100MB") DataSize gitDownload,
        @DefaultValue("256MB") DataSize unpacked) {
    ImportSettings toSettings() {
        return new ImportSettings(gitHosts, gitCaFile, gitTimeout, gitDownload.toBytes(), unpacked.toBytes());
    }
}
