package dev.pawl.bench;

import static dev.pawl.bench.Contender.BAKED;
import static dev.pawl.bench.Contender.BUN;
import static dev.pawl.bench.Contender.FLOOR;
import static dev.pawl.bench.Contender.PLAIN;

import java.util.List;

/** The pieces of a run. The first nine are timed on each app; the rest time Pawl alone. */
public enum Scenario {
    COLD("First build, nothing known", BUN, PLAIN),
    SEEN("First build, seen before", BAKED, FLOOR),
    NEAR("First build, a few packages away", BUN),
    CONFIG("First build, a configuration file away", BUN),
    EDIT("Edit, to verdict", BUN, PLAIN),
    PACKAGE("Edit that adds a package", BUN),
    BROKEN("Broken edit, to live restored"),
    WAKE("Wake, to first page", BUN, PLAIN),
    REBUILD("Visit to a stopped project"),
    GATEWAY("A request to the app"),
    SCALE("An edit in plain HTML"),
    DATA("An edit to an app with data"),
    CALLS("API calls"),
    HEAP("Heap with 20 builds and 200 event streams"),
    SLEEPING("API calls among sleeping projects");

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Contender> baselines;

    Scenario(String title, Contender... baselines) {
        this.title = title;
        this.baselines = List.of(baselines);
    }

    public String title() {
        return title;
    }

    boolean admits(Contender contender) {
        return contender == Contender.PAWL || baselines.contains(contender);
    }

    public boolean comparesContenders() {
        return compareTo(REBUILD) <= 0;
    }
}
