/** Builds Pawl's template at E2B. */
@org.jspecify.annotations.NullMarked
package dev.pawl.dev.template;
