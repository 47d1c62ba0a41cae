/** The OpenAPI document. Its shapes come from the code, and its words and examples from prose.yaml. */
@org.jspecify.annotations.NullMarked
package dev.pawl.api.openapi;
