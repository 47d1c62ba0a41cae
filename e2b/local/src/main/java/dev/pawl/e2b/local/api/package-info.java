/** E2B's control plane and proxy, over HTTP. */
@org.jspecify.annotations.NullMarked
package dev.pawl.e2b.local.api;
