package dev.pawl.domain;

import java.util.Locale;

/** How statuses, states and step names are spelled in the API, in events and in search attributes. */
public final class WireNames {
    private WireNames() {}

    public static String name(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
