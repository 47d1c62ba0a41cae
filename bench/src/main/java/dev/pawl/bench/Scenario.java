package dev.pawl.bench;

/** The pieces of a run. The first six compare the contenders on each app; the rest time Pawl alone. */
public enum Scenario {
    COLD("First build, nothing known"),
    SEEN("First build, dependencies seen before"),
    NEAR("First build, a few packages away"),
    EDIT("Edit, to verdict"),
    BROKEN("Broken edit, to live restored"),
    WAKE("Wake, to first page"),
    GATEWAY("A request to the app"),
    SCALE("An edit in plain HTML"),
    DATA("An edit to an app with data"),
    CALLS("API calls"),
    HEAP("Heap with 20 builds and 200 event streams"),
    SLEEPING("API calls among sleeping projects");

    private final String title;

    Scenario(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    public boolean comparesContenders() {
        return compareTo(WAKE) <= 0;
    }
}
