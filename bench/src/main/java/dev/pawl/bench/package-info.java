/** Times Pawl through its API, beside two baselines, and reports against its targets. */
@org.jspecify.annotations.NullMarked
package dev.pawl.bench;
