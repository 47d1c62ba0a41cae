/** The preview gateway: one lasting URL for each project, which wakes it when a person visits. */
@org.jspecify.annotations.NullMarked
package dev.pawl.api.gateway;
