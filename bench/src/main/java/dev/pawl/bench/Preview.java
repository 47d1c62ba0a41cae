package dev.pawl.bench;

import dev.pawl.bench.report.Sample;
import dev.pawl.e2b.client.Sandbox;

/** One contender's sandbox for one app. Work that does not end in a working page throws. Closing removes it. */
interface Preview extends AutoCloseable {
    Sample firstBuild();

    /** Puts this text on the page. */
    Sample edit(String text);

    /** Adds a package that the edited file imports. */
    Sample addPackage(String name);

    Sandbox sandbox();

    /** Pauses, which is not timed, and then wakes. */
    Sample wake();

    @Override
    void close();
}
