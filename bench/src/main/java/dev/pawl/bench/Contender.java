package dev.pawl.bench;

import java.util.Locale;

enum Contender {
    PAWL,
    TUNED,
    PLAIN;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
