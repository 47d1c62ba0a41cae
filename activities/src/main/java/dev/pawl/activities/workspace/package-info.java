/** The steps of a command, and what a workspace needs next. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.workspace;
