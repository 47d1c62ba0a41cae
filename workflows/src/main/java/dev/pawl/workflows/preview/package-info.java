/** A project's builds and its preview. */
@org.jspecify.annotations.NullMarked
package dev.pawl.workflows.preview;
