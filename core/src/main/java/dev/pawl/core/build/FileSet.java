package dev.pawl.core.build;

import static java.util.Objects.requireNonNull;

import dev.pawl.core.memory.Content;
import dev.pawl.core.memory.NodeBudget;
import dev.pawl.domain.version.FileEntry;
import dev.pawl.store.version.Blobs;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.function.Supplier;

/** Some files of one version. Their contents stay in the store until they are read. */
public record FileSet(Blobs blobs, NodeBudget budget, String tenant, int version, SortedMap<String, FileEntry> files) {
    public interface Reader {
        /** @param content gives the file from its start, each time that it is asked */
        void read(String path, FileEntry file, Supplier<InputStream> content) throws IOException;
    }

    public long bytes() {
        return files.values().stream().mapToLong(FileEntry::size).sum();
    }

    /** Hands over each file in the order of their paths. The reader may be as slow as it likes. */
    public void stream(Reader reader) throws IOException {
        Map<String, FileEntry> small = new LinkedHashMap<>();
        for (Map.Entry<String, FileEntry> file : files.entrySet()) {
            if (file.getValue().size() <= NodeBudget.SMALL_BYTES) {
                small.put(file.getKey(), file.getValue());
            } else {
                streamInBatches(small, reader);
                small.clear();
                try (Content content = content(blobs, budget, tenant, file.getValue())) {
                    reader.read(file.getKey(), file.getValue(), content::open);
                }
            }
        }
        streamInBatches(small, reader);
    }

    static Content content(Blobs blobs, NodeBudget budget, String tenant, FileEntry file) {
        return Content.sliced(
                budget, tenant, file.size(), (offset, length) -> blobs.slice(tenant, file.hash(), offset, length));
    }

    private void streamInBatches(Map<String, FileEntry> small, Reader reader) throws IOException {
        try {
            blobs.readEach(tenant, small, (path, content) -> {
                try {
                    reader.read(path, requireNonNull(small.get(path)), () -> new ByteArrayInputStream(content));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }
}
