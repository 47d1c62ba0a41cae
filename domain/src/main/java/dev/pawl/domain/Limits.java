package dev.pawl.domain;

/** The largest project that Pawl takes. */
public final class Limits {
    public static final int FILES = 50_000;
    public static final int FILE_BYTES = 32 << 20;

    /** Of all of a version's secret files. Masking holds what is in them, and each read decrypts a whole one. */
    public static final int SECRET_FILE_BYTES = 1 << 20;

    public static final long PROJECT_BYTES = 512L << 20;
    public static final long DATA_BYTES = 512L << 20;
    public static final int DATA_FILES = 50_000;
    public static final int PATH_BYTES = 1024;
    public static final int MESSAGE_CHARS = 4096;

    private Limits() {}

    public static void check(long actual, long limit, String what) {
        if (actual > limit) {
            throw new Refusal(Refusal.Code.LIMIT_EXCEEDED, what + " is " + actual + "; the limit is " + limit + ".");
        }
    }
}
