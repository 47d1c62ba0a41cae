/** A project's commands and its workspace. */
@org.jspecify.annotations.NullMarked
package dev.pawl.workflows.workspace;
