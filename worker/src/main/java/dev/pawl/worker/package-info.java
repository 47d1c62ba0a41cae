/** The process that runs workflows and activities. */
@org.jspecify.annotations.NullMarked
package dev.pawl.worker;
