/** Signs and sends deliveries. */
@org.jspecify.annotations.NullMarked
package dev.pawl.activities.webhook;
