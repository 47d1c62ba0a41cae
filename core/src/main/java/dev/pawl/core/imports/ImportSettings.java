package dev.pawl.core.imports;

import java.time.Duration;
import java.util.List;

/**
 * Where imports may come from, and how large they may be.
 *
 * @param gitHosts each with its port, unless that is 443
 * @param gitCaFile PEM certificates to trust for those hosts besides the JDK's, unless it is blank
 * @param gitDownloadBytes the most that a git host may send for one import
 * @param unpackedBytes the most that the files of one import may hold
 */
public record ImportSettings(
        List<String> gitHosts, String gitCaFile, Duration gitTimeout, long gitDownloadBytes, long unpackedBytes) {}
