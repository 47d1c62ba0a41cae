package dev.pawl.core.imports;

import dev.pawl.core.build.BuildView;
import java.util.List;

/** The build of an import, and notes on what was left out or changed on the way. */
public record ImportView(BuildView build, List<String> notes) {}
