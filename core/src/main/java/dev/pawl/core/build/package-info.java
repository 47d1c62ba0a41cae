/** Versions, builds and files. */
@org.jspecify.annotations.NullMarked
package dev.pawl.core.build;
