package dev.pawl.e2b.client;

/**
 * A piece of a command's output, cut at no particular place.
 *
 * @param bytes exactly what the process wrote
 * @param text the characters that these bytes complete; one that is cut in two comes with the next piece
 */
public record Output(Channel channel, byte[] bytes, String text) {
    /** Where the process wrote it. */
    public enum Channel {
        STDOUT,
        STDERR
    }
}
