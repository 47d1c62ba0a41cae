/** What each sweep of the cleanup does. */
@NullMarked
package dev.pawl.activities.cleanup;

import org.jspecify.annotations.NullMarked;
