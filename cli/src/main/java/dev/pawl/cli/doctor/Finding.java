package dev.pawl.cli.doctor;

/** Something that a check found to be wrong. */
final class Finding extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Finding(String message) {
        super(message);
    }

    static void unless(boolean expected, String otherwise) {
        if (!expected) {
            throw new Finding(otherwise);
        }
    }
}
