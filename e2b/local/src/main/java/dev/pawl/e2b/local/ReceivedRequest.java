package dev.pawl.e2b.local;

/**
 * One request, as it arrived.
 *
 * @param sandboxId empty if the request names no sandbox
 * @param target the path and query
 * @param body the JSON of a control call or an envd RPC; empty for file transfers and previews
 */
public record ReceivedRequest(Operation operation, String sandboxId, String target, String body) {}
