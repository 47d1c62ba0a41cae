package dev.pawl.e2b.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

public final class HostProcesses {
    private HostProcesses() {}

    /** Among those that this test run started. */
    public static List<ProcessHandle> withArgument(String argument) {
        return ProcessHandle.current()
                .descendants()
                .filter(each ->
                        List.of(each.info().arguments().orElse(new String[0])).contains(argument))
                .toList();
    }

    /** Among all, since an orphan is no longer a descendant. */
    static List<ProcessHandle> mentioning(String text) {
        return ProcessHandle.allProcesses()
                .filter(each -> commandLine(each).contains(text))
                .toList();
    }

    private static String commandLine(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"));
        } catch (IOException gone) {
            return "";
        }
    }

    /** A zombie has ended; whether it is collected is up to the host's init. */
    public static boolean running(ProcessHandle process) {
        try {
            return process.isAlive()
                    && !Files.readString(Path.of("/proc/" + process.pid() + "/status"))
                            .contains("Z (zombie)");
        } catch (IOException gone) {
            return false;
        }
    }
}
