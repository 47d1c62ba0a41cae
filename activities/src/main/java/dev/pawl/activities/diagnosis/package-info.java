/** Turns the logs of installers and servers into errors that name the cause. Patterns are RE2, so time is linear. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.diagnosis;
