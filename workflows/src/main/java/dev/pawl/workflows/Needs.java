package dev.pawl.workflows;

/**
 * What is left to do once a version's files are written.
 *
 * @param from the version that the sandbox held before
 */
public record Needs(int from, boolean filesChanged, boolean install, boolean start) {

    public boolean anything() {
        return filesChanged || install || start;
    }
}
