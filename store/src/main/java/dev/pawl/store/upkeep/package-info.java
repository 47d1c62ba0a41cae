/** What cleanup, monitoring and a restore ask. */
@org.jspecify.annotations.NullMarked
package dev.pawl.store.upkeep;
