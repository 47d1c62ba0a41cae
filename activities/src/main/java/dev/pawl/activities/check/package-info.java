/** Talks to the sidecar in a preview sandbox, and judges what its browser saw. */
@NullMarked
package dev.pawl.activities.check;

import org.jspecify.annotations.NullMarked;
