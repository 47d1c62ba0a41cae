package dev.pawl.api.tools;

import dev.pawl.domain.Refusal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The descriptions and checks that several tools share. */
final class Arguments {
    static final String PATH = "Relative to the project's root, such as src/App.tsx.";
    static final String VERSION = "A version's number. By default head: the newest version, whether or not it works.";
    static final String BUILD =
            "false only stores the version, with no check: use it for all but the last of several changes that only work together. Default true.";
    static final String MESSAGE = "A short note for the history.";

    private Arguments() {}

    static String version(@Nullable Integer number) {
        return Objects.toString(number, "head");
    }

    static int within(String name, @Nullable Integer given, int otherwise, int least, int most) {
        if (given != null && (given < least || given > most)) {
            throw new Refusal(
                    Refusal.Code.INVALID_PARAMETER,
                    name + " must be "
                            + (most == Integer.MAX_VALUE ? "at least " + least : "from " + least + " to " + most)
                            + ".");
        }
        return Objects.requireNonNullElse(given, otherwise);
    }
}
