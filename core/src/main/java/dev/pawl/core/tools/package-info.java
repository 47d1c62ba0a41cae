/** The tools of an agent. */
@org.jspecify.annotations.NullMarked
package dev.pawl.core.tools;
