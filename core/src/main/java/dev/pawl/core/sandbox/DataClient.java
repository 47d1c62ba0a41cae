package dev.pawl.core.sandbox;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.pawl.domain.Hashes;
import dev.pawl.domain.build.SandboxLayout;
import dev.pawl.domain.data.DataFile;
import dev.pawl.domain.data.DataRules;
import dev.pawl.domain.data.DataSave;
import dev.pawl.e2b.client.Sandbox;
import dev.pawl.e2b.client.Upload;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The sidecar's calls about a sandbox's data. Its data folder has the same shapes, and says what each field means. */
public final class DataClient {
    private static final String FOLDER = SandboxLayout.STATE + "/data/";
    private static final int PACK_BYTES = 4 << 20;

    public enum Status {
        SAME,
        CHANGED,
        NEEDS_SOURCES,
        /** The disk has never held the store's last save, so the store is ahead of it. */
        OLDER_DISK,
        /** Other work has the visitors' gate. */
        HELD
    }

    /** How the data differs from a save. */
    public record Captured(
            Status status,
            @JsonSetter(nulls = Nulls.AS_EMPTY) Integer version,
            String token,
            List<DataFile> changed,
            List<String> removed,
            List<String> left,
            List<String> packs) {}

    /** @param records as {@link StagedFiles#record} writes them */
    public record Sources(int version, String records) {}

    private record Save(int number, String token, boolean isEmpty) {
        Save(DataSave save) {
            this(save.number(), save.token(), save.fileCount() == 0 && save.isComplete());
        }
    }

    private record Capture(
            long epoch,
            boolean hold,
            Save save,
            DataRules rules,
            @Nullable Sources sources) {}

    private record Restore(
            long epoch,
            Save save,
            DataRules rules,
            List<DataFile> files,
            Set<String> skipped,
            List<String> packs,
            Into into) {}

    private record Lacking(Map<String, List<String>> lacking) {}

    private final Sandbox sandbox;
    private final long epoch;
    private final boolean isPreview;

    DataClient(Sandbox sandbox, long epoch, boolean isPreview) {
        this.sandbox = sandbox;
        this.epoch = epoch;
        this.isPreview = isPreview;
    }

    /** @param hold whether to hold a preview's visitors first, and let their writes end */
    public Captured capture(DataSave save, DataRules rules, boolean hold, @Nullable Sources sources) {
        Capture request = new Capture(epoch, hold, new Save(save), rules, sources);
        return isPreview ? new SidecarClient(sandbox).capture(request) : call("capture", request, Captured.class);
    }

    /** The chunks in one of a capture's packs. */
    public List<byte[]> readPack(String name) {
        ByteBuffer pack = ByteBuffer.wrap(sandbox.files().download(FOLDER + name, PACK_BYTES));
        List<byte[]> chunks = new ArrayList<>();
        while (pack.hasRemaining()) {
            // The app could have written the pack, so a length is not taken on trust.
            byte[] chunk = new byte[Math.clamp(pack.getInt(), 0, pack.remaining())];
            pack.get(chunk);
            chunks.add(chunk);
        }
        return chunks;
    }

    /** Begins to make the data equal to a save, but for some of its paths. Unless it is exact, it removes nothing. */
    public Restoring restore(DataSave save, DataRules rules, List<DataFile> files, Set<String> skipped, Into into) {
        return new Restoring(new Restore(epoch, new Save(save), rules, files, skipped, new ArrayList<>(), into));
    }

    public enum Into {
        WORKSPACE,
        NEW_PREVIEW,
        /** It also loses the data that the save does not have. */
        USED_PREVIEW
    }

    public final class Restoring {
        private final Restore request;
        private final ByteArrayOutputStream pack = new ByteArrayOutputStream();

        private Restoring(Restore request) {
            this.request = request;
        }

        /** The chunks that the disk does not have, by path.  */
        public Map<String, List<String>> lacking() {
            return call("lacking", request, Lacking.class).lacking();
        }

        public void send(byte[] chunk) {
            pack.writeBytes(
                    ByteBuffer.allocate(Integer.BYTES).putInt(chunk.length).array());
            pack.writeBytes(chunk);
            if (pack.size() > PACK_BYTES) {
                flush();
            }
        }

        public void finish() {
            if (pack.size() > 0) {
                flush();
            }
            call("restore", request, JsonNode.class);
        }

        private void flush() {
            String name = "pack-" + Hashes.randomToken();
            sandbox.files().upload(Upload.of(FOLDER + name, pack.toByteArray()));
            request.packs().add(name);
            pack.reset();
        }
    }

    private <T> T call(String name, Object request, Class<T> reply) {
        return new WorkspaceClient(sandbox, epoch).call(name, request, reply, SidecarClient.WARY_JSON);
    }
}
