package dev.pawl.domain.build;

/** A failure whose cause is known, and which another attempt at the same step would meet again. */
public final class BuildFailure extends RuntimeException {
    private final transient BuildError error;

    public BuildFailure(BuildError error) {
        super(error.code() + ": " + error.code().summary());
        this.error = error;
    }

    public static BuildFailure of(ErrorCode code) {
        return new BuildFailure(BuildError.of(code));
    }

    public static BuildFailure of(ErrorCode code, String message) {
        return new BuildFailure(BuildError.of(code, message));
    }

    public BuildError error() {
        return error;
    }
}
