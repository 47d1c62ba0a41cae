/** A build, its errors, and the plan that brings a sandbox to a version. */
@org.jspecify.annotations.NullMarked
package dev.pawl.domain.build;
