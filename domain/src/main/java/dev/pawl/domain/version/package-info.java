/** A version's files, and changes to them. */
@org.jspecify.annotations.NullMarked
package dev.pawl.domain.version;
