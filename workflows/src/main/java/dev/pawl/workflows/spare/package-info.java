/** Making paused sandboxes that a first build only has to edit. */
@org.jspecify.annotations.NullMarked
package dev.pawl.workflows.spare;
