package dev.pawl.core;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the operator what to withdraw again, should the database and the record in Temporal be lost together. */
public final class WithdrawalLog {
    private static final Logger LOG = LoggerFactory.getLogger(WithdrawalLog.class);

    private WithdrawalLog() {}

    public static void note(String tenant, String what) {
        LOG.info("Withdrawn: {}, of the tenant {}", what, tenant);
    }
}
