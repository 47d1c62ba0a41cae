/** Noticing a restored database, and the record in Temporal of what it must not bring back. */
@org.jspecify.annotations.NullMarked
package dev.pawl.runtime.restore;
