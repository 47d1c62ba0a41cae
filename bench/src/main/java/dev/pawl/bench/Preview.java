package dev.pawl.bench;

import dev.pawl.bench.report.Sample;

/** One contender's sandbox for one app. Work that does not end in a working page throws. Closing removes it. */
interface Preview extends AutoCloseable {
    Sample firstBuild();

    /** Puts this text on the page. */
    Sample edit(String text);

    /** Pauses, which is not timed, and then wakes. */
    Sample wake();

    @Override
    void close();
}
