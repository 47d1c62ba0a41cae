package dev.pawl.cli.keys;

import picocli.CommandLine.Command;

/** Groups the subcommands. The API decides what the caller's key may do. */
@Command(
        name = "keys",
        description = "Make, list and revoke API keys.",
        subcommands = {CreateKey.class, ListKeys.class, RevokeKey.class},
        footer = "%nA tenant's key manages that tenant's keys. The operator's key manages all, and makes tenants.")
public final class KeysCommand {}
