/** Reads and resets an app's saved data. */
@NullMarked
package dev.pawl.core.data;

import org.jspecify.annotations.NullMarked;
