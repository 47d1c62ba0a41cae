/** Finds type errors and undefined names in a version that has passed. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.lint;
