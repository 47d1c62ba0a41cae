package dev.pawl.e2b.client;

import java.util.List;
import okio.ByteString;

/**
 * How to build a template.
 *
 * @param image the container image that the steps start from
 * @param startCommand runs once, at the end of the build. Each sandbox begins with the processes that it left.
 * @param readyCommand is repeated until it succeeds, and then the template is saved
 */
public record TemplateSpec(
        String name,
        int cpuCount,
        int memoryMb,
        String image,
        List<Step> steps,
        String startCommand,
        String readyCommand) {
    public sealed interface Step {}

    /** Runs a shell command. */
    public record Run(String command, String user) implements Step {}

    /** Copies a file or folder out of a tar.gz. It then belongs to the default user. */
    public record Copy(ByteString archive, String source, String target) implements Step {}
}
