/** The preview gateway: one lasting URL for each project, which wakes it when a person visits. */
@NullMarked
package dev.pawl.api.gateway;

import org.jspecify.annotations.NullMarked;
