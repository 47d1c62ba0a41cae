package dev.pawl.core.build;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.pawl.domain.OneOf;
import dev.pawl.domain.WireNames;
import dev.pawl.domain.build.Blame;
import dev.pawl.domain.build.BuildError;
import dev.pawl.domain.build.ErrorCode;
import org.jspecify.annotations.Nullable;

/** Why a build or a wake failed. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record ErrorView(
        ErrorCode code,
        @OneOf(Blame.class) String blame,
        String message,
        @Nullable String file,
        @Nullable Integer line,
        @JsonProperty("package") @Nullable String packageName,
        @Nullable String logTail) {
    public static @Nullable ErrorView of(@Nullable BuildError error) {
        return error == null
                ? null
                : new ErrorView(
                        error.code(),
                        WireNames.name(error.code().blame()),
                        error.message(),
                        error.file(),
                        error.line(),
                        error.packageName(),
                        error.logTail());
    }
}
