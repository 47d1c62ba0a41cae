/** The scheduled workflow that removes and repairs what was left behind. */
@org.jspecify.annotations.NullMarked
package dev.pawl.workflows.cleanup;
