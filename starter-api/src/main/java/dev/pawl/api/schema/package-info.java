/** JSON Schemas of the API's records, for tools and for the OpenAPI document. */
@NullMarked
package dev.pawl.api.schema;

import org.jspecify.annotations.NullMarked;
