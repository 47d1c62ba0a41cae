/** Choosing and making spares. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.spare;
