/** The truth about projects, on SQLite or PostgreSQL. */
@org.jspecify.annotations.NullMarked
package dev.pawl.store;
