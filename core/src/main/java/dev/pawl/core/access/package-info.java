/** Keys, tokens and tenants' limits. */
@org.jspecify.annotations.NullMarked
package dev.pawl.core.access;
