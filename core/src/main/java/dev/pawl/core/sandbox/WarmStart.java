package dev.pawl.core.sandbox;

import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.e2b.client.TemplateSpec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import okio.ByteString;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * What a template needs for its sandboxes to begin with the sidecar and Chromium running. A preview's set-up keeps that
 * sidecar if it would have started the same one, and any other set-up ends it.
 */
public final class WarmStart {
    public static final String START_COMMAND =
            String.join(" ", SandboxHandle.command("boot").argv());
    /** The browser's tab is the last to start, and gets a moment to come to rest. */
    public static final String READY_COMMAND = "pgrep -f 'type=[r]enderer' >/dev/null && sleep 2";

    private static final String FOLDER = "pawl";

    private WarmStart() {}

    public static TemplateSpec.Copy programs(String browserArguments) throws IOException {
        ByteArrayOutputStream archive = new ByteArrayOutputStream();
        try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(archive))) {
            for (Map.Entry<String, byte[]> program :
                    SandboxHandle.programs(browserArguments).entrySet()) {
                TarArchiveEntry entry = new TarArchiveEntry(program.getKey().replace(SandboxLayout.STATE, FOLDER));
                entry.setSize(program.getValue().length);
                // The same programs give the same archive, which E2B has cached.
                entry.setModTime(0);
                tar.putArchiveEntry(entry);
                tar.write(program.getValue());
                tar.closeArchiveEntry();
            }
        }
        return new TemplateSpec.Copy(ByteString.of(archive.toByteArray()), FOLDER, SandboxLayout.STATE);
    }
}
