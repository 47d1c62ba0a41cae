/** Saves an app's data, and puts it back. */
@NullMarked
package dev.pawl.activities.data;

import org.jspecify.annotations.NullMarked;
