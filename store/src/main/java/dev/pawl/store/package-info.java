/** The truth about projects, on SQLite or PostgreSQL. */
@NullMarked
package dev.pawl.store;

import org.jspecify.annotations.NullMarked;
