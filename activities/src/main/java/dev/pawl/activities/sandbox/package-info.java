/** What previews, workspaces and layers share: their life, files, installs and logs. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.sandbox;
