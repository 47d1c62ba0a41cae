/** What it takes to replay the histories of 0.1.0 that made snapshots. */
@org.jspecify.annotations.NullMarked
package dev.pawl.workflows.layer;
