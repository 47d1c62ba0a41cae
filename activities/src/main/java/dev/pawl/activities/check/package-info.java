/** Judges what the sidecar saw, and what a version's files show by themselves. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.check;
