/** Versions and their files. */
@org.jspecify.annotations.NullMarked
package dev.pawl.store.version;
