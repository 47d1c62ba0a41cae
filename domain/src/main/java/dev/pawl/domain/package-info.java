/** Pawl's words as types, and the pure decisions between them. */
@NullMarked
package dev.pawl.domain;

import org.jspecify.annotations.NullMarked;
