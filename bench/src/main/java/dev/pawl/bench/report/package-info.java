/** The figures of a run, and their targets. */
@org.jspecify.annotations.NullMarked
package dev.pawl.bench.report;
