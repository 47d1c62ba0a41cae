package dev.pawl.core.memory;

import com.google.common.collect.Iterators;
import dev.pawl.core.Texts;
import dev.pawl.domain.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A stored file, which is read in pieces. A piece is in memory only on its way from the database to a spool, where it
 * waits for the reader. For one reader at a time.
 */
public final class Content implements AutoCloseable {
    /** The databases pass over all that comes before a slice, so small ones would be slow. */
    public static final int PIECE_BYTES = 4 << 20;

    public interface Slices {
        Optional<byte[]> read(int offset, int length);
    }

    private final NodeBudget budget;
    private final String tenant;
    private final long size;
    private final int pieces;
    private final IntFunction<byte[]> read;
    private final Spool spool = new Spool();
    private int spooled = -1;

    /** Reads the first piece, so that a refusal comes before any of a reply is sent. */
    public Content(NodeBudget budget, String tenant, long size, int pieces, IntFunction<byte[]> read) {
        this.budget = budget;
        this.tenant = tenant;
        this.size = size;
        this.pieces = pieces;
        this.read = read;
        try {
            open();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public static Content sliced(NodeBudget budget, String tenant, long size, Slices slices) {
        return new Content(
                budget,
                tenant,
                size,
                (int) Math.ceilDiv(size, PIECE_BYTES),
                piece -> slices.read(piece * PIECE_BYTES, PIECE_BYTES)
                        .orElseThrow(() ->
                                new Refusal(Refusal.Code.FILE_NOT_FOUND, "The file was removed while it was read.")));
    }

    public long size() {
        return size;
    }

    /** From its start. Closing the stream would read the rest, so close this content instead. */
    public InputStream open() {
        return new SequenceInputStream(Iterators.asEnumeration(
                Iterators.transform(IntStream.range(0, pieces).iterator(), this::piece)));
    }

    public boolean isText() {
        return Texts.isText(open());
    }

    private InputStream piece(int number) {
        if (number != spooled) {
            try (Budget.Hold _ = budget.piece(tenant, Math.min(size, PIECE_BYTES))) {
                spool.clear();
                spool.write(read.apply(number));
                spooled = number;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return spool.open();
    }

    @Override
    public void close() {
        spool.close();
    }
}
