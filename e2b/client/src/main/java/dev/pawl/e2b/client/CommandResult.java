package dev.pawl.e2b.client;

/** A finished command. The exit code is -1 if a signal ended it. */
public record CommandResult(int exitCode, String stdout, String stderr) {
    public boolean succeeded() {
        return exitCode == 0;
    }
}
