package dev.pawl.api.imports;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.unit.DataSize;

/**
 * Where imports may come from, and how large they may be.
 *
 * @param gitHosts each with its port, unless that is 443
 * @param gitCaFile PEM certificates to trust for those hosts besides the JDK's, unless it is blank
 * @param gitDownload the most that a git host may send for one import
 * @param unpacked the most that the files of one import may hold; they are all in memory until they are stored
 */
@ConfigurationProperties(value = "pawl.imports", ignoreUnknownFields = false)
public record ImportSettings(
        @DefaultValue({"github.com", "gitlab.com", "bitbucket.org", "codeberg.org"})
        List<String> gitHosts,

        @DefaultValue("") String gitCaFile,

        @DefaultValue("60s") @DurationUnit(ChronoUnit.SECONDS)
        Duration gitTimeout,

        @DefaultValue("100MB") DataSize gitDownload,
        @DefaultValue("256MB") DataSize unpacked) {}
