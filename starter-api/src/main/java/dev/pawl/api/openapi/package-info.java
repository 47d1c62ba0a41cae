/** The OpenAPI document. Its shapes come from the code, and its words and examples from prose.yaml. */
@NullMarked
package dev.pawl.api.openapi;

import org.jspecify.annotations.NullMarked;
