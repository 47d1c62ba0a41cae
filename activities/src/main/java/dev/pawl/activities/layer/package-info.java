/** Choosing and making layers. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.layer;
