package dev.pawl.core.tools;

import dev.pawl.core.Schemas;
import dev.pawl.domain.Refusal;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.List;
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

    /** Refuses a record, or one in a list of it, that lacks a field which its schema requires. */
    static void checkRequired(Record given, String prefix) {
        for (RecordComponent field : given.getClass().getRecordComponents()) {
            Object value = valueOf(field, given);
            if (value == null && Schemas.isRequiredInRequest(field)) {
                throw Refusal.invalid(prefix + field.getName() + " is missing.");
            }
            List<?> items = value instanceof List<?> list ? List.copyOf(list) : List.of();
            for (int index = 0; index < items.size(); index++) {
                if (items.get(index) instanceof Record item) {
                    checkRequired(item, prefix + field.getName() + "[" + index + "].");
                }
            }
        }
    }

    private static @Nullable Object valueOf(RecordComponent field, Record given) {
        Method accessor = field.getAccessor();
        accessor.setAccessible(true);
        try {
            return accessor.invoke(given);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    static int within(String name, @Nullable Integer given, int otherwise, int least, int most) {
        if (given != null && (given < least || given > most)) {
            throw Refusal.invalid(name + " must be "
                    + (most == Integer.MAX_VALUE ? "at least " + least : "from " + least + " to " + most)
                    + ".");
        }
        return Objects.requireNonNullElse(given, otherwise);
    }
}
