package dev.pawl.api.gateway;

import dev.pawl.domain.project.Project;
import dev.pawl.e2b.client.Endpoint;
import org.jspecify.annotations.Nullable;

/** A project as a visitor finds it. It has an endpoint only while its sandbox serves. */
record Route(Project project, @Nullable Endpoint endpoint) {}
