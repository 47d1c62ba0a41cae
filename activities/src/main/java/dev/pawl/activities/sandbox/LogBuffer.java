package dev.pawl.activities.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.activities.diagnosis.LogText;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Turns a log's bytes, which one thread adds, into whole lines that another takes. A flood is thinned out. */
public final class LogBuffer {
    private static final int KEPT_BYTES = 64 << 10;
    private static final int PENDING_BYTES = 1 << 20;
    private static final int LINE_CHARS = 2000;
    private static final int BURST_LINES = 2000;
    private static final int LINES_PER_SECOND = 20;

    /** The lines that the log has from one offset up to another. */
    public record Chunk(long from, long to, List<String> lines) {}

    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();
    private byte[] tail = new byte[0];
    private long taken;
    private long received;
    private boolean overflowed;
    private double allowance = BURST_LINES;
    private long allowanceNanos = System.nanoTime();

    /**
     * @param start the offset of the first byte that will be added
     * @param taken the offset up to which the lines were taken before
     */
    public LogBuffer(long start, long taken) {
        this.received = start;
        this.taken = taken;
    }

    public synchronized void add(byte[] bytes) {
        int known = (int) Math.min(bytes.length, Math.max(0, taken - received));
        received += bytes.length;
        if (pending.size() > PENDING_BYTES) {
            pending.reset();
            overflowed = true;
        }
        pending.write(bytes, known, bytes.length - known);

        byte[] joined = Arrays.copyOf(tail, tail.length + bytes.length);
        System.arraycopy(bytes, 0, joined, tail.length, bytes.length);
        tail = Arrays.copyOfRange(joined, Math.max(0, joined.length - KEPT_BYTES), joined.length);
    }

    /** The end of the log, for diagnosis. */
    public synchronized String tail() {
        return new String(tail, UTF_8);
    }

    /** The lines that are complete, and at the log's end the unfinished one too. */
    public synchronized Optional<Chunk> take(boolean atEnd) {
        byte[] bytes = pending.toByteArray();
        int length = bytes.length;
        while (!atEnd && length > 0 && bytes[length - 1] != '\n') {
            length--;
        }
        if (length == 0) {
            return Optional.empty();
        }
        pending.reset();
        pending.write(bytes, length, bytes.length - length);
        Chunk chunk = new Chunk(
                taken,
                received - pending.size(),
                thin(LogText.clean(new String(bytes, 0, length, UTF_8))
                        .lines()
                        .filter(line -> !line.isBlank())
                        .toList()));
        taken = chunk.to();
        return Optional.of(chunk);
    }

    private List<String> thin(List<String> lines) {
        long now = System.nanoTime();
        allowance = Math.min(BURST_LINES, allowance + (now - allowanceNanos) / 1e9 * LINES_PER_SECOND);
        allowanceNanos = now;
        int kept = (int) Math.min(lines.size(), allowance);
        allowance -= kept;

        List<String> result = new ArrayList<>();
        if (overflowed || kept < lines.size()) {
            result.add("[Pawl left out some lines here: the log is too fast to store.]");
            overflowed = false;
        }
        result.addAll(lines.subList(lines.size() - kept, lines.size()));
        return result;
    }

    /** Cut after masking, so that no part of a secret is left. */
    public static String shorten(String line) {
        return line.length() > LINE_CHARS ? line.substring(0, LINE_CHARS) + "…" : line;
    }
}
