/** Talks to the sidecar in a preview sandbox, and judges what its browser saw. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.check;
