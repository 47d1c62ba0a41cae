package dev.pawl.core.memory;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Bytes that are kept for a while: a few in memory, and more in a file. For one thread at a time. */
public final class Spool extends OutputStream {
    private byte[] memory = new byte[0];
    private @Nullable RandomAccessFile file;
    private long size;

    public long size() {
        return size;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value});
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (file == null && size + length > NodeBudget.SMALL_BYTES) {
            file = namelessFile();
            file.write(memory, 0, (int) size);
            memory = new byte[0];
        }
        if (file != null) {
            file.seek(size);
            file.write(bytes, offset, length);
        } else {
            if (size + length > memory.length) {
                memory = Arrays.copyOf(
                        memory, (int) Math.min(NodeBudget.SMALL_BYTES, Math.max(size + length, 2 * size)));
            }
            System.arraycopy(bytes, offset, memory, (int) size, length);
        }
        size += length;
    }

    /** As {@link InputStream#read(byte[], int, int)} does, from any place. */
    public int read(long position, byte[] into, int offset, int length) throws IOException {
        if (position >= size) {
            return length == 0 ? 0 : -1;
        }
        int count = (int) Math.min(length, size - position);
        if (file != null) {
            file.seek(position);
            file.readFully(into, offset, count);
        } else {
            System.arraycopy(memory, (int) position, into, offset, count);
        }
        return count;
    }

    public byte[] bytes(long position, int length) {
        try {
            byte[] bytes = new byte[length];
            read(position, bytes, 0, length);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All that was written, from its start. */
    public InputStream open() {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = Spool.this.read(position, into, offset, length);
                position += Math.max(count, 0);
                return count;
            }
        };
    }

    void clear() {
        size = 0;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }

    /** A process that is killed leaves nothing behind. */
    private static RandomAccessFile namelessFile() throws IOException {
        Path path = Files.createTempFile("pawl-spool", null);
        try {
            return new RandomAccessFile(path.toFile(), "rw");
        } finally {
            Files.delete(path);
        }
    }
}
