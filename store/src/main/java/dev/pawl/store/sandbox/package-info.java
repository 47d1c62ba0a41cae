/** Who owns which sandbox and snapshot. */
@org.jspecify.annotations.NullMarked
package dev.pawl.store.sandbox;
