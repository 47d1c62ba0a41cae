package dev.pawl.core.project;

import dev.pawl.domain.project.VisitorError;
import java.util.List;

/** The most recently seen first. */
public record VisitorErrorPage(List<VisitorError> errors) {}
