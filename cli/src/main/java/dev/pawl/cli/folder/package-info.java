/** Reading a folder, and sending its changes. */
@org.jspecify.annotations.NullMarked
package dev.pawl.cli.folder;
