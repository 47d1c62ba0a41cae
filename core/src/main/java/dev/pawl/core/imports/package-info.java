/** Starting a project from Git, an archive or another project. */
@org.jspecify.annotations.NullMarked
package dev.pawl.core.imports;
