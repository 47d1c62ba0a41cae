package dev.pawl.bench;

import java.util.Locale;

public enum Contender {
    PAWL,
    TUNED,
    PLAIN;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
