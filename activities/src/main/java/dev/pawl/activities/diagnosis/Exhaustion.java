package dev.pawl.activities.diagnosis;

import com.google.re2j.Pattern;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import java.util.List;
import java.util.Optional;

/** Recognises a process that ran out of memory or disk, which explains whatever else it then printed. */
final class Exhaustion {
    private static final int KILLED = 128 + 9;
    private static final Pattern MEMORY = Pattern.compile("JavaScript heap out of memory|Fatal process out of memory"
            + "|^(?:npm (?:error|ERR!) )?Killed$|\\d Killed  |signal:? (?:9 \\()?SIGKILL|terminated by SIGKILL"
            + "|(?:[eE]xit code:?|exit status:|(?:error|ERR!) code|exited with) 137\\b");
    private static final Pattern DISK = Pattern.compile("[nN]o space left on device|NoSpaceLeft|code ENOSPC");

    private Exhaustion() {}

    /** {@code process} opens the message: "The install". */
    static Optional<BuildError> find(String process, int exitCode, List<String> lines) {
        if (LogText.first(lines, DISK).isPresent()) {
            return Optional.of(BuildError.of(ErrorCode.DISK_FULL, process + " filled the sandbox's disk.")
                    .withLog(LogText.tail(lines)));
        }
        if (exitCode == KILLED || LogText.first(lines, MEMORY).isPresent()) {
            return Optional.of(BuildError.of(
                            ErrorCode.OUT_OF_MEMORY,
                            process + " ran out of memory. Make it use less, or choose a template with more.")
                    .withLog(LogText.tail(lines)));
        }
        return Optional.empty();
    }
}
