/** Turns the logs of installers and servers into errors that name the cause. Patterns are RE2, so time is linear. */
@NullMarked
package dev.pawl.activities.diagnosis;

import org.jspecify.annotations.NullMarked;
