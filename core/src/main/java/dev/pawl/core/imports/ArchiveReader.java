package dev.pawl.core.imports;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.core.Texts;
import dev.pawl.domain.Limits;
import dev.pawl.domain.Refusal;
import dev.pawl.store.database.Disk;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.Collections;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.UnicodePathExtraField;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Reads zip, tar and tar.gz files. No name in one is ever used on a disk. */
final class ArchiveReader {
    /** These two also count what is left out, such as node_modules. */
    private static final int MAX_ENTRIES = 250_000;

    private static final long MAX_TAR_BYTES = 1L << 30;
    private static final int MAX_TAR_HEADER_BYTES = 1 << 20;
    private static final int TAR_BLOCK = 512;
    private static final int OWNER_EXECUTES = 0100;
    private static final Charset ZIP_DEFAULT = Charset.forName("IBM437");

    private final ImportedFiles imported;
    private long tarAllowance;

    private ArchiveReader(ImportedFiles imported) {
        this.imported = imported;
    }

    static void unpack(Path file, ImportedFiles imported) {
        ArchiveReader archives = new ArchiveReader(imported);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            in.mark(TAR_BLOCK);
            byte[] start = in.readNBytes(TAR_BLOCK);
            in.reset();
            if (ZipArchiveInputStream.matches(start, start.length)) {
                archives.zip(file);
            } else if (GzipCompressorInputStream.matches(start, start.length)) {
                try (InputStream inflated = new GZIPInputStream(in, 1 << 16)) {
                    archives.tar(inflated);
                }
            } else if (TarArchiveInputStream.matches(start, start.length)) {
                archives.tar(in);
            } else {
                throw new IOException("it is not a zip, tar or tar.gz file");
            }
        } catch (IOException | IllegalArgumentException e) {
            if (Disk.caused(e)) {
                throw Disk.refusal();
            }
            String reason = Objects.requireNonNullElse(e.getMessage(), "it is cut off");
            throw new Refusal(
                    Refusal.Code.INVALID_ARCHIVE,
                    "The archive cannot be read: " + reason.replace(file.toString(), "it"));
        }
    }

    private void zip(Path file) throws IOException {
        // The JDK's reader counts entries without making an object of each, but it cannot tell their modes.
        try (java.util.zip.ZipFile index = new java.util.zip.ZipFile(file.toFile(), ISO_8859_1)) {
            Limits.check(index.size(), MAX_ENTRIES, "The number of entries in the archive");
        }
        try (ZipFile zip =
                ZipFile.builder().setPath(file).setIgnoreLocalFileHeader(true).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                String name = tidy(nameOf(entry));
                Optional<String> path = imported.admit(name);
                if (path.isEmpty() || name.endsWith("/")) {
                    continue;
                }
                if (entry.isUnixSymlink()) {
                    imported.addSymlink(path.get(), entry.getSize(), () -> read(zip, entry, name));
                } else {
                    boolean executable = (entry.getUnixMode() & OWNER_EXECUTES) != 0;
                    imported.addFile(path.get(), entry.getSize(), executable, () -> read(zip, entry, name));
                }
            }
        }
    }

    /** Finder writes UTF-8 without saying so, and Windows writes a code page without saying which. */
    private String nameOf(ZipArchiveEntry entry) {
        if (entry.getExtraField(UnicodePathExtraField.UPATH_ID) instanceof UnicodePathExtraField unicode
                && unicode.getUnicodeName() != null) {
            return new String(unicode.getUnicodeName(), UTF_8);
        }
        return Texts.of(entry.getRawName()).orElseGet(() -> {
            String name = new String(entry.getRawName(), ZIP_DEFAULT);
            imported.remark("Names that are not UTF-8, read as code page 437", name);
            return name;
        });
    }

    private static InputStream read(ZipFile zip, ZipArchiveEntry entry, String name) throws IOException {
        CheckedInputStream checked = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
        return new ProxyInputStream(checked) {
            private long left = entry.getSize();

            @Override
            protected void afterRead(int bytes) throws IOException {
                left -= Math.max(bytes, 0);
                if (left < 0 || (bytes < 0 && (left > 0 || checked.getChecksum().getValue() != entry.getCrc()))) {
                    throw new IOException(name + " is damaged: it does not match its size or checksum");
                }
            }
        };
    }

    private void tar(InputStream in) throws IOException {
        // The reader keeps a header in memory whatever its length, so each may take only so much of the stream.
        MeteredStream metered = new MeteredStream(in, read -> {
            tarAllowance -= read;
            if (tarAllowance < 0) {
                throw new IOException("a header is over " + MAX_TAR_HEADER_BYTES + " bytes");
            }
        });
        TarArchiveInputStream tar = new TarArchiveInputStream(metered, ISO_8859_1.name());
        tarAllowance = MAX_TAR_HEADER_BYTES;
        int entries = 0;
        long declared = 0;
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            Limits.check(++entries, MAX_ENTRIES, "The number of entries in the archive so far");
            if (!entry.isCheckSumOK()) {
                throw new IOException("a header does not match its checksum");
            }
            // The holes of a sparse file take time to pass, though they take no bytes.
            long size = Math.max(entry.getSize(), entry.getRealSize());
            Limits.check(size, MAX_TAR_BYTES, "The size of " + entry.getName() + " in bytes");
            declared += size;
            Limits.check(Math.max(declared, metered.total()), MAX_TAR_BYTES, "The size of the tar so far in bytes");
            tarAllowance = entry.getSize() + MAX_TAR_HEADER_BYTES;
            add(tar, entry);
        }
        // Gzip's checksum is at the very end.
        metered.transferTo(OutputStream.nullOutputStream());
    }

    private void add(TarArchiveInputStream tar, TarArchiveEntry entry) throws IOException {
        Optional<String> path = imported.admit(tarName(entry.getName()));
        if (path.isEmpty() || entry.isDirectory()) {
            return;
        }
        if (entry.isSymbolicLink()) {
            byte[] target = tarName(entry.getLinkName()).getBytes(UTF_8);
            imported.addSymlink(path.get(), target.length, () -> new ByteArrayInputStream(target));
        } else if (entry.isLink()) {
            imported.addLink(path.get(), tarName(entry.getLinkName()));
        } else if (entry.isFIFO() || entry.isBlockDevice() || entry.isCharacterDevice()) {
            imported.remark("Left out, since they are not plain files", path.get());
        } else {
            imported.addFile(
                    path.get(),
                    entry.getRealSize(),
                    (entry.getMode() & OWNER_EXECUTES) != 0,
                    () -> CloseShieldInputStream.wrap(tar));
        }
    }

    /** Names in plain headers arrive as Latin-1, and are nearly always UTF-8. Those in pax headers are decoded already. */
    private static String tarName(String name) {
        return tidy(
                ISO_8859_1.newEncoder().canEncode(name)
                        ? Texts.of(name.getBytes(ISO_8859_1)).orElse(name)
                        : name);
    }

    /** Windows writes backslashes. macOS takes accents apart, and source code that names the file does not. */
    private static String tidy(String name) {
        return Normalizer.normalize(name.replace('\\', '/'), Normalizer.Form.NFC);
    }
}
