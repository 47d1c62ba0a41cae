package dev.pawl.domain.build;

import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Why a build failed, in a form that a model can act on.
 *
 * @param file relative to the project's root
 * @param line in the source as the user wrote it, from 1
 * @param logTail the part of the log that explains the failure
 */
public record BuildError(
        ErrorCode code,
        String message,
        @Nullable String file,
        @Nullable Integer line,
        @Nullable String packageName,
        @Nullable String logTail) {

    public static BuildError of(ErrorCode code) {
        return of(code, code.summary());
    }

    public static BuildError of(ErrorCode code, String message) {
        return new BuildError(code, message, null, null, null, null);
    }

    public BuildError at(@Nullable String file, @Nullable Integer line) {
        return new BuildError(code, message, file, line, packageName, logTail);
    }

    public BuildError inPackage(@Nullable String packageName) {
        return new BuildError(code, message, file, line, packageName, logTail);
    }

    public BuildError withLog(@Nullable String logTail) {
        return new BuildError(code, message, file, line, packageName, logTail);
    }

    public BuildError withMessage(String message) {
        return new BuildError(code, message, file, line, packageName, logTail);
    }

    /** This error with its free text passed through {@code edit}. */
    public BuildError mapText(UnaryOperator<String> edit) {
        return new BuildError(
                code, edit.apply(message), file, line, packageName, logTail == null ? null : edit.apply(logTail));
    }
}
