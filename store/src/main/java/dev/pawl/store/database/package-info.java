/** Connections, transactions and encryption. */
@org.jspecify.annotations.NullMarked
package dev.pawl.store.database;
