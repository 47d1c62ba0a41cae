package dev.pawl.core;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what a restore of the database would bring back, so that the operator can withdraw it again. */
public final class Withdrawals {
    private static final Logger LOG = LoggerFactory.getLogger(Withdrawals.class);

    private Withdrawals() {}

    public static void note(String tenant, String what) {
        LOG.info("Withdrawn: {}, of the tenant {}", what, tenant);
    }
}
