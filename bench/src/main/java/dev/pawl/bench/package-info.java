/** Times Pawl through its API, beside two baselines, and reports against its targets. */
@NullMarked
package dev.pawl.bench;

import org.jspecify.annotations.NullMarked;
