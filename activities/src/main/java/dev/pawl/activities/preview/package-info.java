/** The steps of a build, and what a project needs next. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.preview;
