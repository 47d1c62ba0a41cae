/** What surrounds every step: heartbeats, time limits and the coding of faults. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.attempt;
