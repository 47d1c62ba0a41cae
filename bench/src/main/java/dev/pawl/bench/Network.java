package dev.pawl.bench;

/** What lies between a caller and the sandbox server. */
public enum Network {
    LOCAL("No added delay"),
    SIMULATED("Simulation of the cloud: 40 ms a round trip, 450 ms a create, 1 s a resume");

    private final String title;

    Network(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
