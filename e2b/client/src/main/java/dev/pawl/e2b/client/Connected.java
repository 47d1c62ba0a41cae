package dev.pawl.e2b.client;

/**
 * A sandbox that now runs.
 *
 * @param resumed whether the request that E2B answered woke it; its files may then be from an earlier pause
 */
public record Connected(Sandbox sandbox, boolean resumed) {}
