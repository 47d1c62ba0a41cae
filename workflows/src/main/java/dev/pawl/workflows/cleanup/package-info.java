/** The scheduled workflow that removes and repairs what was left behind. */
@NullMarked
package dev.pawl.workflows.cleanup;

import org.jspecify.annotations.NullMarked;
