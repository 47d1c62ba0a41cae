/** Signs and sends webhooks. */
@NullMarked
package dev.pawl.activities.webhooks;

import org.jspecify.annotations.NullMarked;
