/** Making a snapshot of installed dependencies. */
@org.jspecify.annotations.NullMarked
package dev.pawl.workflows.layer;
