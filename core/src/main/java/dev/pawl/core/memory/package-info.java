/** What keeps requests within a node's heap: budgets, files in place of buffers, and contents that are read in pieces. */
@org.jspecify.annotations.NullMarked
package dev.pawl.core.memory;
