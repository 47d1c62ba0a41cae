package dev.pawl.bench;

import java.util.Locale;

public enum Contender {
    PAWL("Pawl"),
    BAKED("Baked template"),
    FLOOR("Floor"),
    BUN("Bun script"),
    PLAIN("Plain pipeline");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
