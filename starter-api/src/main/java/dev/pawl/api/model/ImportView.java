package dev.pawl.api.model;

import java.util.List;

/** The build of an import, and notes on what was left out or changed on the way. */
public record ImportView(BuildView build, List<String> notes) {}
