/** What a caller or an agent can ask for, with nothing of HTTP. */
@org.jspecify.annotations.NullMarked
package dev.pawl.core;
