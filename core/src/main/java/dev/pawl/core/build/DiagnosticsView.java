package dev.pawl.core.build;

import dev.pawl.domain.OneOf;
import dev.pawl.domain.build.Diagnostic;
import dev.pawl.store.build.BuildDiagnostics;
import java.util.List;

/** A version's type errors and undefined names. */
public record DiagnosticsView(
        @OneOf(BuildDiagnostics.Status.class) String status, List<Diagnostic> diagnostics) {}
