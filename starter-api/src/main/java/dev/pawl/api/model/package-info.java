/** The requests and replies of the API, as they are spelled in JSON. */
@NullMarked
package dev.pawl.api.model;

import org.jspecify.annotations.NullMarked;
