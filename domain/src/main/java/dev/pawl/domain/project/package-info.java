/** A project, its settings and its services. */
@org.jspecify.annotations.NullMarked
package dev.pawl.domain.project;
