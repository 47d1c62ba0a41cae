package dev.pawl.core.imports;

import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** Reports each read to a meter, which ends the stream by throwing. */
final class MeteredStream extends ProxyInputStream {
    interface Meter {
        void count(int bytes) throws IOException;
    }

    private final Meter meter;
    private long total;

    MeteredStream(InputStream in, Meter meter) {
        super(in);
        this.meter = meter;
    }

    long total() {
        return total;
    }

    @Override
    protected void afterRead(int bytes) throws IOException {
        total += Math.max(bytes, 0);
        meter.count(Math.max(bytes, 0));
    }

    /** Skipped bytes count too. */
    @Override
    public long skip(long bytes) throws IOException {
        return Math.max(0, read(new byte[(int) Math.min(bytes, 1 << 16)]));
    }
}
