/** What each sweep of the cleanup does. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.cleanup;
