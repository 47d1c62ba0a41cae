/** Builds, and what they gather. */
@org.jspecify.annotations.NullMarked
package dev.pawl.store.build;
