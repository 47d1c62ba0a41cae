/** Pawl's words as types, and the pure decisions between them. */
@org.jspecify.annotations.NullMarked
package dev.pawl.domain;
