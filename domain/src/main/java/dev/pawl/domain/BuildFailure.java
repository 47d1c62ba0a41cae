package dev.pawl.domain;

/** A failure whose cause is known, and which another attempt at the same step would meet again. */
public final class BuildFailure extends RuntimeException {
    private final transient BuildError error;

    public BuildFailure(BuildError error) {
        super(error.code() + ": " + error.code().summary());
        this.error = error;
    }

    public BuildError error() {
        return error;
    }
}
