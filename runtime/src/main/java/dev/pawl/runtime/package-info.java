/** What the worker and the API share: connections, logs, health, metrics and traces. */
@NullMarked
package dev.pawl.runtime;

import org.jspecify.annotations.NullMarked;
