package dev.pawl.dev;

import io.temporal.testing.TemporalDevServerOptions;
import io.temporal.testing.internal.devserver.TemporalDevServerDownloader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Installs Temporal's CLI as FOLDER/bin/temporal with the SDK's downloader. Arguments: VERSION FOLDER. */
public final class TemporalDownload {
    private TemporalDownload() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[1]);
        Path downloaded = TemporalDevServerDownloader.prepare(TemporalDevServerOptions.newBuilder()
                .setDownloadVersion(arguments[0])
                .setDownloadDestination(folder.resolve("download").toString())
                .build());
        Path bin = Files.createDirectories(folder.resolve("bin"));
        Files.move(downloaded, bin.resolve("temporal"), StandardCopyOption.REPLACE_EXISTING);
    }
}
