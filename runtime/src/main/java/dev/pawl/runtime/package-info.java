/** What the worker and the API share: connections, logs, health, metrics and traces. */
@org.jspecify.annotations.NullMarked
package dev.pawl.runtime;
