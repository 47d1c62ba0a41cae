/** A sandbox's life, written once. */
@org.jspecify.annotations.NullMarked
package dev.pawl.workflows.sandbox;
