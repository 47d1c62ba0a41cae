/** Tenants, with their keys, tokens and limits. */
@org.jspecify.annotations.NullMarked
package dev.pawl.store.tenant;
