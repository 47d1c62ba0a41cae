/** The wire protocol. It is no part of the API, and may change in any release. */
@org.jspecify.annotations.NullMarked
package dev.pawl.e2b.client.internal;
