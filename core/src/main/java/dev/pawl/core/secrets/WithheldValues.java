package dev.pawl.core.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pawl.domain.version.SourceFiles;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the secrets that a sandbox's files could only have from something other than what the sandbox was given. */
public final class WithheldValues {
    /** A large file is searched in pieces, which overlap by more than the longest spelling. */
    private static final int STEP_BYTES = 2 << 20;

    private static final int OVERLAP_BYTES = 512 << 10;

    private final Collection<String> values;
    private final Collection<String> givenTexts;
    private final SourceFiles givenFiles;
    private @Nullable Spellings spellings;
    private @Nullable Set<String> given;

    public WithheldValues(Collection<String> values, Collection<String> givenTexts, SourceFiles givenFiles) {
        this.values = values;
        this.givenTexts = givenTexts;
        this.givenFiles = givenFiles;
    }

    public boolean areIn(byte[] content) {
        Set<String> found = foundIn(content);
        return !found.isEmpty() && !given().containsAll(found);
    }

    /** It reads every file, so it waits until a value has been found. */
    private Set<String> given() {
        if (given == null) {
            Set<String> found = new HashSet<>();
            givenTexts.forEach(text -> found.addAll(spellings().foundIn(text)));
            givenFiles.readEach(givenFiles.paths(), (_, content) -> found.addAll(foundIn(content)));
            given = found;
        }
        return given;
    }

    private Set<String> foundIn(byte[] content) {
        Set<String> found = new HashSet<>();
        for (int from = 0; from < content.length && !spellings().isEmpty(); from += STEP_BYTES) {
            int length = Math.min(STEP_BYTES + OVERLAP_BYTES, content.length - from);
            found.addAll(spellings().foundIn(new String(content, from, length, UTF_8)));
        }
        return found;
    }

    private Spellings spellings() {
        if (spellings == null) {
            spellings = new Spellings(values.stream().flatMap(SecretParts::ofSecret));
        }
        return spellings;
    }
}
